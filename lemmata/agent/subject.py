"""What a network reads of a theory, apart from its states and conjectures."""

from typing import Self

import msgspec

from lemmata._peano import Engine


class Symbols(msgspec.Struct, frozen=True):
    """The fields are explained in peano/search/src/encode/symbols.rs."""

    first_production: int
    first_absent: int
    first_symbol: int
    trait_rows: int
    traits: list[list[int]]
    sorts: list[list[int]]
    productions: list[list[int]]
    tokens: list[list[int]]
    lengths: list[int]
    defines: list[int]

    @classmethod
    def of(cls, engine: Engine) -> Self:
        return msgspec.json.decode(engine.describe_symbols(), type=cls)


class Subject(msgspec.Struct):
    """A theory that is trained on."""

    symbols: Symbols
    # Encoded, by number. Examples may name lemmas that have since been retired.
    rules: dict[int, bytes]
