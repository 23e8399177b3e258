"""Signs that a run's results mean nothing, on which it stops."""

from collections.abc import Sequence

from lemmata._peano import EngineError, InputError
from lemmata.logic.scripts import script_text
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.results import Proof
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

_EVERYTHING = "[('A : prop) -> 'A]"
_PROBE = SearchSettings(expansions=200).without_harvest()
# The smallest theorems are the likeliest to be a contradiction.
_THEOREMS_ASSUMED = 50


def require_consistency(rules: Theory, proofs: Sequence[Proof], threads: int) -> None:
    """`rules` is the theory with the lemmas that `proofs` may cite."""
    analyser, statements = Analyser(rules, _PROBE, threads), [proof.statement for proof in proofs]
    if rules.engine.has_tester():
        evidence = analyser.counterexamples(statements)
        for proof, counterexample in zip(proofs, evidence, strict=True):
            if counterexample is not None:
                raise EngineError(
                    f"the run proved {proof.statement}, yet\n{counterexample}\n"
                    "Both cannot be right, so Lemmata's kernel or its model finder has a fault, "
                    "and this run's results cannot be trusted. Please report it, with the proof:\n"
                    f"{script_text(proof.script, 1)}"
                )
        return
    smallest = sorted(rules.statements(statements), key=lambda each: each.size)[:_THEOREMS_ASSUMED]
    assumed = [(2**20 + n, f"theorem${n}", each.text) for n, each in enumerate(smallest)]
    [probe] = search(rules.with_lemmas(assumed), [_EVERYTHING], _PROBE, None)
    if probe.found:
        cited = [f"{name} : {text}\n" for _, name, text in assumed if name in probe.found.rules]
        raise InputError(
            f"the axioms of {rules.name} contradict each other: they prove every proposition, so "
            f"there is nothing to learn. Mend the theory. The proof of {_EVERYTHING}:\n"
            f"{script_text(probe.found.script, 1)}"
            + ("where the run has proved\n" if cited else "")
            + "".join(cited)
        )
