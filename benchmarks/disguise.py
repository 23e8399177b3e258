"""The same SMT-LIB or TIP problem under other names, with its commands in another order."""

import random
import re
import string
from collections.abc import Iterator

Tree = str | list["Tree"]
_TOKEN = re.compile(r";[^\n]*|(\|[^|]*\||[()]|[^\s();]+)")
_OPENING, _CLOSING = ("set-logic", "set-info", "set-option"), ("check-sat", "exit")


def disguised(script: str, seed: int) -> str:
    draw, commands = random.Random(seed), _read(iter(filter(None, _TOKEN.findall(script))))
    names = {
        name: "".join(draw.choices(string.ascii_lowercase, k=8))
        for command in commands
        for name in _declared(command)
    }
    names |= {f"is-{old}": f"is-{new}" for old, new in names.items()}
    ordered = [each for each in commands if each[0] in _OPENING]
    ordered += _shuffled([each for each in commands if each[0] not in _OPENING + _CLOSING], draw)
    ordered += [each for each in commands if each[0] in _CLOSING]
    return "\n".join(_written(command, names) for command in ordered)


def _read(tokens: Iterator[str]) -> list[Tree]:
    return [
        _read(tokens) if token == "(" else token for token in iter(lambda: next(tokens, ")"), ")")
    ]


def _written(tree: Tree, names: dict[str, str]) -> str:
    if isinstance(tree, str):
        return names.get(tree, tree)
    return f"({' '.join(_written(part, names) for part in tree)})"


def _words(tree: Tree) -> list[str]:
    if isinstance(tree, str):
        return [tree.removeprefix("is-")]
    return [word for part in tree for word in _words(part)]


def _declared(command: Tree) -> list[str]:
    match command:
        case ["declare-datatype", str(name), constructors]:
            return [name, *_constructors(constructors)]
        case ["declare-datatypes", sorts, datatypes]:
            return [_head(each) for each in sorts] + [
                n for d in datatypes for n in _constructors(d)
            ]
        case ["define-funs-rec", functions, _]:
            return [_head(each) for each in functions]
        case [str(verb), str(name), *_] if verb.startswith(("declare-", "define-")):
            return [name]
    return []


def _without_parameters(tree: Tree) -> Tree:
    return tree[2] if tree[0] == "par" else tree


def _head(tree: Tree) -> str:
    return tree if isinstance(tree, str) else _head(_without_parameters(tree)[0])


def _constructors(datatype: Tree) -> list[str]:
    """With their selectors."""
    return [_head(part) for constructor in _without_parameters(datatype) for part in constructor]


def _shuffled(commands: list[Tree], draw: random.Random) -> Iterator[Tree]:
    """Each after the declarations of what it mentions."""
    places = {name: place for place, each in enumerate(commands) for name in _declared(each)}
    # A later declaration can only be the namesake of a bound variable.
    waiting = {
        place: {places[word] for word in _words(each) if places.get(word, place) < place}
        for place, each in enumerate(commands)
    }
    while waiting:
        place = draw.choice([it for it, needs in waiting.items() if needs.isdisjoint(waiting)])
        del waiting[place]
        yield commands[place]
