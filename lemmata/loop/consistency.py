"""Signs that a run's results mean nothing."""

from collections.abc import Sequence

from lemmata._peano import EngineError, InputError
from lemmata.logic.scripts import script_text
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.diagnosis import Finding, diagnose
from lemmata.prover.results import Proof
from lemmata.prover.settings import Tuning


class Inconsistent(InputError):
    """The theory proves everything."""


def require_consistency(rules: Theory, proofs: Sequence[Proof], threads: int) -> list[Finding]:
    """Gives the sorts that have collapsed. `rules` has the lemmas that `proofs` may cite."""
    statements = [proof.statement for proof in proofs]
    evidence = Analyser(rules, Tuning(), threads).counterexamples(statements)
    for proof, counterexample in zip(proofs, evidence, strict=True):
        if counterexample is not None and rules.assumed:
            raise Inconsistent(
                f"the run proved {proof.statement}, yet\n{counterexample}\n"
                "So the equations of those functions have no solution. Mend the theory."
            )
        if counterexample is not None:
            raise EngineError(
                f"the run proved {proof.statement}, yet\n{counterexample}\n"
                "Both cannot be right, so Lemmata's kernel or its tester has a fault, "
                "and this run's results cannot be trusted. Please report it, with the proof:\n"
                f"{script_text(proof.script, 1)}"
            )
    findings = diagnose(rules, proofs)
    for finding in findings:
        if finding.sort is None:
            raise Inconsistent(
                f"in {rules.name}, {finding}\nThey prove every proposition, so there is nothing "
                f"to learn. Mend the theory. The proof:\n{script_text(finding.proof.script, 1)}"
            )
    return findings
