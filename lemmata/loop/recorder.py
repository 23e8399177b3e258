"""Writing the stages' records into the run directory."""

from typing import Any

from lemmata.agent.examples import mean_losses
from lemmata.loop.records import Planned, Selected, Trained
from lemmata.loop.state import State
from lemmata.prover.results import SearchResult
from lemmata.run.monitoring.metrics import goal_metrics, library_metrics, search_metrics
from lemmata.run.storage.directory import RunDirectory


class Recorder:
    def __init__(self, state: State, directory: RunDirectory) -> None:
        self._state, self._directory = state, directory
        # What a killed teacher has logged already is not logged again.
        rows = directory.rows("log.jsonl")
        self._logged = {(row["iteration"], "conjectures" in row) for row in rows}

    def record(self, record: object) -> None:
        # Each record is also all that come before it, so only its own class counts.
        if type(record) is Planned:
            message = f"It #{record.number}: posing {len(record.conjectures)} conjectures."
            self._log(record.number, message, conjectures=[e.statement for e in record.conjectures])
        elif type(record) is Selected:
            # What was found is written before training, so that stopping there loses none of it.
            self._write_findings(record)
            message = f"Training on {len(record.examples)} new examples."
            self._log(record.number, message if self._state.learner.trainer else "Not training.")

    def metrics(self, trained: Trained) -> dict[str, Any]:
        """An iteration's row, but for its times and its evaluation."""
        state, lemmas = self._state, self._state.learner.agent.lemmas
        return {
            "iteration": trained.number,
            **({"theory": state.theory.name} if state.inputs.theories else {}),
            **search_metrics(trained.results, trained.outcomes, trained.thresholds),
            "samples": trained.samples,
            "dropped": trained.dropped,
            "theorems": state.memory.theorems,
            "library": library_metrics(lemmas) if state.config.library.enabled else None,
            "goals": goal_metrics(state.memory.goals) if state.memory.goals else None,
            "examples": len(trained.examples),
            "train_steps": len(trained.losses),
            "losses": mean_losses(trained.losses)._asdict(),
        }

    def _write_findings(self, selected: Selected) -> None:
        write, number = self._directory.write_list, selected.number
        earlier = f"outcomes_{number - 1}.json" if self._state.config.outcomes.cumulative else None
        write(f"results_{number}.json", map(_result_row, selected.results))
        write(f"outcomes_{number}.json", (each.to_json() for each in selected.outcomes), earlier)
        write(f"examples_{number}.json", selected.readable)

    def _log(self, iteration: int, message: str, **more: object) -> None:
        if (iteration, "conjectures" in more) not in self._logged:
            self._directory.append("log.jsonl", {"iteration": iteration, "msg": message, **more})


def _result_row(result: SearchResult) -> dict[str, Any]:
    """Its solved states stand among its lessons."""
    fields = {name: value for name, value in vars(result).items() if name != "solved"}
    return fields | {"status": result.status}
