"""Fails if the modules of a Rust crate import each other in a ring.

A folder's `mod.rs` counts as importing its files, so no file may import from the `mod.rs` above
it, and two folders may not import from each other. Unit tests are left out.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]


def module_of(path: Path, root: Path) -> Module:
    parts = path.relative_to(root).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def paths_in(code: str) -> Iterator[list[str]]:
    """Each path, with `a::{b, c}` spelt out as `a::b` and `a::c`."""
    code = re.sub(r"pub\(in [\w:]+\)", "", code)  # Visibility imports nothing.
    group = re.compile(r"((?:\w+::)+)\{([^{}]*)\}")
    while group.search(code):
        code = group.sub(lambda m: ",".join(m[1] + each.strip() for each in m[2].split(",")), code)
    return (path.split("::") for path in re.findall(r"\b(?:crate|super)(?:::[\w*]+)+", code))


def imports(root: Path) -> dict[Module, set[Module]]:
    files = {module_of(path, root): path for path in root.rglob("*.rs") if path.stem != "tests"}
    graph = {parent: {each for each in files if each and each[:-1] == parent} for parent in files}
    for module, path in files.items():
        code = re.sub(r"//.*", "", path.read_text()).partition("#[cfg(test)]\nmod tests")[0]
        for parts in paths_in(code):
            target = () if parts[0] == "crate" else module[: len(module) - parts.count("super")]
            for part in (part for part in parts if part not in ("crate", "super")):
                if (*target, part) not in files:
                    break
                target = (*target, part)
            graph[module] |= {target} - {module}
    return graph


def main(roots: list[str]) -> int:
    for root in roots:
        try:
            graphlib.TopologicalSorter(imports(Path(root))).prepare()
        except graphlib.CycleError as error:
            ring = " imports ".join("::".join(each) or "crate" for each in error.args[1][::-1])
            print(f"{root} has a ring: {ring}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
