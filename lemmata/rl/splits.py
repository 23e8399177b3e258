"""Which problems are trained on, and which are held out."""

import hashlib
from collections.abc import Sequence

from lemmata._peano import InputError
from lemmata.logic.spelling import suggestion
from lemmata.rl.lean_problem import LeanProblem, essence, split_name

TEST_SHARE = 0.1


def train_and_test(
    problems: Sequence[LeanProblem], train: str | None, test: str | None
) -> tuple[list[LeanProblem], list[LeanProblem]]:
    """By default `test` is held out from the rest; a set without it is split by statement."""
    if test is None and any(each.split == "test" for each in problems):
        test = "test"
    pool = list(problems) if train is None else of_split(problems, train)
    if test is None:
        held_out = [each for each in pool if is_held_out(essence(each), TEST_SHARE)]
    else:
        held_out = of_split(problems, test)
    unseen = set(map(essence, held_out))
    return [each for each in pool if essence(each) not in unseen], held_out


def is_held_out(statement: str, share: float) -> bool:
    """By the statement alone, so that it falls on the same side in every set."""
    return int.from_bytes(hashlib.sha256(statement.encode()).digest()[-4:]) < share * 2**32


def of_split(problems: Sequence[LeanProblem], split: str) -> list[LeanProblem]:
    chosen = [each for each in problems if each.split == split_name(split)]
    if not chosen:
        known = sorted({each.split for each in problems if each.split})
        hint = suggestion(split, known) or f"; the splits are: {', '.join(known) or 'none'}"
        raise InputError(f"no problem is in the split `{split}`{hint}")
    return chosen
