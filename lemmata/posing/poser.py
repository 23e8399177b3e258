"""Choosing an iteration's conjectures: each source's share of what passes the filters."""

import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field

from lemmata._peano import InputError
from lemmata.logic.statement import Statement
from lemmata.posing.protocols import DEFAULT_SHARE, Context, Filter, Source
from lemmata.posing.sources import FILLER

ILL_TYPED = "ill_typed"
# Of one source, for each conjecture that is wanted, and besides. So an endless one ends.
_MAX_PROPOSALS, _SPARE_PROPOSALS = 100, 2000


@dataclass
class Selection:
    # Each canonical statement with its source.
    chosen: dict[str, str] = field(default_factory=dict)
    # The same for what each filter has dropped.
    dropped: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    # For each source, why each of its proposals that is no statement is none.
    ill_typed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def drop_counts(self) -> dict[str, dict[str, int]]:
        """By source, then by the name of the filter."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for name, statements in self.dropped.items():
            for source in statements.values():
                counts[source][name] += 1
        for source, reasons in self.ill_typed.items():
            counts[source][ILL_TYPED] = len(reasons)
        return {source: dict(each) for source, each in counts.items()}


class Poser:
    """After `deadline` it stops as soon as it has `enough`.

    It passes over what is `underway`: posed for an earlier iteration, whose results are still out.
    """

    def __init__(
        self,
        context: Context,
        filters: Mapping[str, Filter],
        underway: Container[str],
        deadline: float,
        enough: int,
    ) -> None:
        self._context, self._filters, self._underway = context, filters, underway
        self._deadline, self._enough = deadline, enough
        self._selection = Selection()

    def select(self, sources: Mapping[str, Source], wanted: int) -> Selection:
        chosen, limit = self._selection.chosen, _MAX_PROPOSALS * wanted + _SPARE_PROPOSALS
        quotas = {name: _quota(source, wanted) for name, source in sources.items()}
        filling: Iterator[str | Statement] = iter(())
        for name, source in sources.items():
            quota, room = quotas.pop(name), wanted - len(chosen)
            count = max(room - sum(quotas.values()), 0) if name == FILLER else min(quota, room)
            if count or name == FILLER:
                proposals = itertools.islice(source.propose(self._context, count), limit)
                self._take(name, proposals, len(chosen) + count)
                filling = proposals if name == FILLER else filling
        self._take(FILLER, filling, wanted)
        return self._selection

    def _take(self, source: str, proposals: Iterator[str | Statement], until: int) -> None:
        chosen = self._selection.chosen
        while len(chosen) < (
            until if time.monotonic() < self._deadline else min(until, self._enough)
        ):
            try:
                proposal = next(proposals)
            except StopIteration:
                return
            statement = self._read(source, proposal)
            if statement is None or statement.text in chosen or statement.text in self._underway:
                continue
            refusal = next((n for n, keeps in self._filters.items() if not keeps(statement)), None)
            kept_in = chosen if refusal is None else self._selection.dropped[refusal]
            kept_in.setdefault(statement.text, source)

    def _read(self, source: str, proposal: object) -> Statement | None:
        # A user's statement may be of another theory.
        if isinstance(proposal, Statement) and source == FILLER:
            return proposal
        try:
            if not isinstance(proposal, str | Statement):
                raise InputError("it is neither text nor a Statement")
            return self._context.theory.statement(str(proposal))
        except (InputError, UnicodeError) as error:
            reason = str(error).partition("\n")[0]
            self._selection.ill_typed[source].append(f"{proposal!s:.200} ({reason})")
            return None


def _quota(source: Source, wanted: int) -> int:
    share: float = getattr(source, "share", DEFAULT_SHARE)
    return max(int(share * wanted), int(share > 0))
