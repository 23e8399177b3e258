"""The verifier as a reward function for TRL's trainers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from lemmata._peano import InputError
from lemmata.rl.lean_problem import LeanProblem
from lemmata.rl.verifier import Verifier

_Completion = str | Sequence[Mapping[str, Any]]
_STATUSES = ("valid", "invalid", "timeout", "error")


class ProofReward:
    """1 for a proof, 0 for any other answer, and None where the verifier failed.

    The data set needs the column `formal_statement`, and may have `header`.
    """

    def __init__(self, verifier: Verifier) -> None:
        self._verifier = verifier
        # TRL names a reward's metrics after it.
        self.__name__ = "lean_proof"
        # Of all verdicts so far, by status.
        self.counts: Counter[str] = Counter()

    def __call__(
        self,
        prompts: object = None,
        completions: Sequence[_Completion] = (),
        completion_ids: object = None,
        **columns: Any,
    ) -> list[float | None]:
        statements = columns.get("formal_statement")
        if statements is None or len(statements) != len(completions):
            raise InputError(
                "each completion needs its `formal_statement`: build the data set with "
                "LeanProblem.to_row, and keep `remove_unused_columns` off"
            )
        headers = columns.get("header") or [""] * len(statements)
        problems = [LeanProblem("", s, h or "") for s, h in zip(statements, headers, strict=True)]
        verdicts = list(
            self._verifier.verify_many(zip(problems, map(_text, completions), strict=True))
        )
        counts: Counter[str] = Counter(verdict.status for verdict in verdicts)
        self.counts.update(counts)
        if verdicts and (log := columns.get("log_metric")):
            for status in _STATUSES:
                log(f"lean/{status}", counts[status] / len(verdicts))
        return [verdict.reward for verdict in verdicts]


def _text(completion: _Completion) -> str:
    if isinstance(completion, str):
        return completion
    replies = [each.get("content") for each in completion if each.get("role") == "assistant"]
    content = replies[-1] if replies else None
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""
