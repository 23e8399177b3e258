r"""A filter: only small statements that mention a symbol.

lemmata bootstrap theory=lists +plugins.filters.about._target_=examples.plugins.about.About \
    +plugins.filters.about.symbol=rev
"""

from dataclasses import dataclass

from lemmata.plugins import Statement


@dataclass
class About:
    symbol: str
    max_size: int = 16

    def __call__(self, statement: Statement) -> bool:
        return self.symbol in statement.symbols and statement.size <= self.max_size
