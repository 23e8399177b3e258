"""Whether a finished proof rests on an axiom that is not allowed."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from lemmata.envs.backend import Rejected
from lemmata.envs.coq.client import CoqClient, Unparsed
from lemmata.envs.coq.sentences import NAME
from lemmata.envs.process import Countdown

# These lines describe the logic that the file is compiled in, and name no axiom.
_THEORY = re.compile(r"Theory:|Set is impredicative|Type hierarchy is collapsed \(.*\)")
_PRIMITIVE_MODULE = re.compile(r"Coq\..*\.(?:Prim\w+|PArray)\.")


class Audit:
    """Of the theorem that was just closed."""

    def __init__(self, client: CoqClient, allowed: Sequence[str], clock: Countdown) -> None:
        self._client, self._clock = client, clock
        # `Top` is the module of a statement, and stands for that of a file too.
        own = ".".join(client.module)
        self._allowed = [*allowed, *(own + a[3:] for a in allowed if a.startswith("Top."))]

    def check(self, theorem: str) -> None:
        for name in self._assumed(theorem):
            if not self._is_allowed(name) and not self._is_no_axiom(name):
                raise Rejected(f"the proof rests on the axiom `{name}`, which is not allowed")

    def _assumed(self, theorem: str) -> Iterator[str]:
        report = self._ask(f"Print Assumptions {theorem}.")
        if not re.search("^(Closed under|Section Variables:|Axioms:|Theory:)", report, re.M):
            raise Rejected(f"Coq does not say what the proof assumes: {report}")
        # Section variables come first, and are hypotheses of the statement.
        for line in re.findall(r"^[^\s:].*", report.partition("Axioms:\n")[2], re.M):
            name = line.split(" ")[0]
            is_by_flag = line == f"{name} relies on an unsafe hierarchy." and self._is_type_in_type
            if not is_by_flag and not _THEORY.fullmatch(line):
                yield name

    def _is_allowed(self, name: str) -> bool:
        """An allowed name must be the end of the axiom's full name."""
        if name in self._allowed:
            return True
        full = f".{self._full_name(name)}" if self._allowed else ""
        return any(full.endswith(f".{each}") for each in self._allowed)

    def _is_no_axiom(self, name: str) -> bool:
        """Coq lists the kernel's primitives too, and the parameters of the enclosing functors."""
        full = self._full_name(name)
        # Searching is slow, so it is done only where there may be a primitive.
        if not full or _PRIMITIVE_MODULE.match(full):
            return name in self._primitives
        # A parameter is the only module that belongs to no library.
        root = full.partition(".")[0]
        is_module = self._ask(f"Locate Module {root}.").split()[:2] == ["Module", root]
        return is_module and not full.startswith(self._libraries)

    def _full_name(self, name: str) -> str:
        """Empty if Coq cannot read the name, which may be a keyword such as `mod`."""
        if not re.fullmatch(rf"{NAME}(?:\.{NAME})*", name):
            return ""
        try:
            about = self._ask(f"About {name}.")
        except Unparsed:
            return ""
        found = re.findall(r"^Expands to:\s+\w+\s+(\S+)\Z", about, re.M)
        return str(found[0]) if found else ""

    @property
    def _is_type_in_type(self) -> bool:
        return "-type-in-type" in self._client.setup.options

    @cached_property
    def _libraries(self) -> tuple[str, ...]:
        names = self._ask("Print Libraries.").partition(":")[2].split()
        return tuple(f"{name}." for name in [".".join(self._client.module), *names])

    @cached_property
    def _primitives(self) -> set[str]:
        found = self._client.query("Search is:Primitive.", self._clock.left())
        return {each.partition(":")[0].strip() for each in found}

    def _ask(self, command: str) -> str:
        return "\n".join(self._client.query(command, self._clock.left()))
