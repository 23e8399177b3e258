"""First-order terms, as nested tuples."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

# A variable's name, which starts with a quote; or a symbol and its arguments.
Term: TypeAlias = str | tuple["Term", ...]
# Its premises, and then its conclusion.
Clause: TypeAlias = tuple[Term, ...]
EQUALITY = "= : [('t : type) -> 't -> 't -> prop]."


def text(term: Term) -> str:
    if isinstance(term, str):
        return term
    return str(term[0]) if len(term) == 1 else f"({' '.join(map(text, term))})"


def arrow(*parts: str) -> str:
    return parts[0] if len(parts) == 1 else f"[{' -> '.join(parts)}]"


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for part in () if isinstance(term, str) else term[1:]:
        yield from subterms(part)


def size(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def variables(*terms: Term) -> list[str]:
    parts = (part for term in terms for part in subterms(term))
    return list(dict.fromkeys(part for part in parts if isinstance(part, str)))


def match(pattern: Term, term: Term, bound: dict[str, Term]) -> bool:
    """Adds to `bound`, also where it then fails."""
    if isinstance(pattern, str):
        return bound.setdefault(pattern, term) == term
    return (
        not isinstance(term, str)
        and pattern[0] == term[0]
        and all(
            match(part, other, bound) for part, other in zip(pattern[1:], term[1:], strict=True)
        )
    )


def substituted(term: Term, bound: Mapping[str, Term]) -> Term:
    if isinstance(term, str):
        return bound.get(term, term)
    return (term[0], *(substituted(part, bound) for part in term[1:]))
