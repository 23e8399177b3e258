"""Naming all the mistakes in a config at once."""

from collections.abc import Iterable

from lemmata._peano import InputError


class Mistakes(InputError):
    def __init__(self, each: list[str]) -> None:
        super().__init__(each)
        self.each = each

    def __str__(self) -> str:
        if len(self.each) == 1:
            return self.each[0]
        listed = "".join("\n- " + mistake.replace("\n", "\n  ") for mistake in self.each)
        return f"the config has {len(self.each)} mistakes:{listed}"


def raise_together(mistakes: Iterable[str]) -> None:
    if distinct := list(dict.fromkeys(mistakes)):
        raise Mistakes(distinct)
