"""The statements that might help, and which of them deserves the next search."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lemmata.aim.settings import Plan
from lemmata.aim.stock import Stock
from lemmata.logic.theory import declarations
from lemmata.prover.results import Proof

STUCK, ALGEBRA, LAWS, SPECULATED, PROMPTED = "stuck", "algebra", "laws", "speculated", "prompted"


@dataclass(eq=False)
class Conjecture:
    # That of the lemma which it would become.
    name: str
    statement: str
    size: int
    source: str
    # It may rest only on conjectures of lower rank: those about earlier functions, or smaller.
    rank: tuple[int, int, int]
    tries: int = 0
    # How often, and how urgently, a search has asked for it.
    demand: int = 0
    # A proof from lemmas and other conjectures, which counts once those are lemmas too.
    pending: Proof | None = None

    def is_pinned(self) -> bool:
        """Commutativity seems to make associativity redundant, but rewriting needs both."""
        return self.source == ALGEBRA


class Conjectures:
    def __init__(self, stock: Stock, plan: Plan) -> None:
        self._stock, self._plan = stock, plan
        self._open: dict[str, Conjecture] = {}
        self._seen: set[str] = set()
        self._places = {each.name: place for place, each in enumerate(declarations(stock.theory))}

    def __iter__(self) -> Iterator[Conjecture]:
        return iter(list(self._open.values()))

    def __contains__(self, conjecture: Conjecture) -> bool:
        return conjecture.statement in self._open

    def get(self, statement: str) -> Conjecture | None:
        return self._open.get(statement)

    def pose(self, statements: Iterable[str], source: str, demand: int = 0) -> None:
        """A statement that was ever closed is not posed again."""
        distinct = list(dict.fromkeys(statements))
        new = [text for text in distinct if text not in self._seen]
        for text, read in zip(new, self._stock.theory.statements(new), strict=True):
            self._seen.add(text)
            latest = max((self._places.get(symbol, 0) for symbol in read.symbols), default=0)
            rank = (latest, read.size, len(self._seen))
            self._open[text] = Conjecture(self._stock.new_name(), text, read.size, source, rank)
        for conjecture in filter(None, map(self.get, distinct)):
            conjecture.demand += demand
            conjecture.source = source if conjecture.source == STUCK else conjecture.source

    def close(self, statement: str) -> Conjecture | None:
        self._seen.add(statement)
        return self._open.pop(statement, None)

    def nodes(self, conjecture: Conjecture) -> int:
        """The expansions of its next search."""
        return int(self._plan.first_nodes * self._plan.retry_growth**conjecture.tries)

    def doubt(self, conjecture: Conjecture) -> float:
        """Minus the logarithm, but for a constant, of the chance that it is provable and helps."""
        size = conjecture.size / self._plan.size_to_halve
        return size + conjecture.tries - math.log2(1 + conjecture.demand)

    def cost(self, conjecture: Conjecture) -> float:
        """The same for each expansion of its next search, as in Levin's universal search."""
        return self.doubt(conjecture) - conjecture.tries + math.log2(self.nodes(conjecture))

    def wanted_by(self, proofs: Iterable[Proof]) -> list[Conjecture]:
        """Those that the pending `proofs` rest on, each after those that it rests on itself."""
        named = {each.name: each for each in self._open.values()}
        wanted: dict[str, Conjecture] = {}

        def visit(proof: Proof) -> None:
            for each in filter(None, map(named.get, proof.rules)):
                if each.pending and each.name not in wanted:
                    visit(each.pending)
                wanted.setdefault(each.name, each)

        for proof in proofs:
            visit(proof)
        return list(wanted.values())
