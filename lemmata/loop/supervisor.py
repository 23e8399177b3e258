"""Running the teacher's stages until the run is done, with a clock, a recorder and a keeper."""

from collections.abc import Iterator
from typing import Any

from lemmata.loop.evaluation import evaluate
from lemmata.loop.keeper import Keeper
from lemmata.loop.narration import narrate, narrate_start
from lemmata.loop.recall import keep_posed, recall_outcomes, recall_posed
from lemmata.loop.recorder import Recorder
from lemmata.loop.records import Begun, Iteration, Trained
from lemmata.loop.teacher import STAGES
from lemmata.prover.outcomes import Outcome
from lemmata.run.monitoring import display, summaries
from lemmata.run.monitoring.clock import EVALUATE, FIRST_EVALUATION, Clock
from lemmata.run.monitoring.tracking import Tracker
from lemmata.run.storage.directory import Row, RunDirectory


class Supervisor:
    def __init__(
        self, keeper: Keeper, directory: RunDirectory, tracker: Tracker, started: float
    ) -> None:
        self._keeper, self._directory, self._tracker = keeper, directory, tracker
        self.state, self._recorder = keeper.state, Recorder(keeper.state, directory)
        config, memory = self.state.config, self.state.memory
        shares = {stage.name: stage.share for stage in STAGES}
        self._clock = Clock(
            config.time_budget, started - memory.elapsed, shares, memory.phase_seconds
        )
        # Only the row of the restored state counts. Later ones are from states that were lost.
        rows = {row["iteration"]: row for row in directory.rows("metrics.jsonl")}
        self.last_row: Row | None = rows.get(memory.iteration - 1)

    def iterations(self) -> Iterator[Iteration]:
        """Those that are left. Each is saved, evaluated and shown to the callbacks first."""
        state, memory = self.state, self.state.memory
        narrate_start(state)
        is_last, row = self._is_done(), self.last_row
        if memory.iteration == 0:
            self._evaluate_first()
        elif row is None or (is_last and row["evaluation"] is None):
            self._report(is_last, [])
        elif is_last and not memory.is_settled():
            display.say("The run is complete. More iterations or time_budget would extend it.")
        if memory.owes_callbacks:
            yield self._call_back(
                recall_outcomes(state, self._directory.path, memory.iteration - 1)
            )
        while not is_last:
            trained = self._iterate(memory.iteration)
            is_last = self._is_done()
            self._report(is_last, trained.new_theorems)
            yield self._call_back(trained.outcomes)
        if memory.is_settled():
            display.say("All goals are settled, so the run ends.")

    def _iterate(self, number: int) -> Trained:
        state, kept = self.state, self._keeper.snapshots.problems_path(number)
        record: Any = Begun(number)
        for stage in STAGES:
            given = record
            with self._clock.timing(stage.name) as deadline:
                if type(record) is not Begun:
                    record = stage.run(state, record, deadline)
                elif (record := recall_posed(state, kept, number)) is None:
                    record = stage.run(state, Begun(number), deadline)
                    keep_posed(state, kept, record)
                if record is not given:
                    self._recorder.record(record)
                    narrate(state, record)
        trained: Trained = record
        memory = state.memory
        memory.metrics = self._recorder.metrics(trained) | {"seconds": self._clock.take_seconds()}
        memory.iteration, memory.elapsed = number + 1, self._clock.elapsed()
        memory.owes_callbacks = True
        self._keeper.save(trained.examples)
        return trained

    def _call_back(self, outcomes: list[Outcome]) -> Iteration:
        iteration = Iteration(self.state.memory.iteration - 1, dict(self.last_row or {}), outcomes)
        self.state.plugins.call_back(iteration)
        self._keeper.save_called()
        return iteration

    def _evaluate_first(self) -> None:
        with self._clock.timing(FIRST_EVALUATION) as deadline:
            scores = self.state.memory.first_scores = evaluate(self.state, deadline)
        if scores:
            display.say(f"before training: {summaries.scores_text(scores)}")

    def _report(self, is_last: bool, new_theorems: list[Outcome]) -> None:
        """Scores the newest agent, and completes the metrics of the iteration that made it."""
        memory, clock, scores = self.state.memory, self._clock, None
        finished = memory.iteration - 1
        if is_last or self._is_evaluation_due():
            with clock.timing(EVALUATE) as deadline:
                scores = evaluate(self.state, deadline)
            # The first is not counted: it is the slowest, and would crowd out the steepest ones.
            memory.evaluating += memory.phase_seconds[EVALUATE]
        self.last_row = row = memory.metrics | {
            "evaluation": scores,
            **({FIRST_EVALUATION: memory.first_scores} if finished == 0 else {}),
            "seconds": memory.metrics["seconds"] | clock.take_seconds(),
            "elapsed": round(clock.elapsed(), 3),
        }
        self._directory.put("metrics.jsonl", row, lambda old: old["iteration"] == finished)
        self._tracker.log(row, new_theorems)
        display.say(summaries.iteration_line(row))

    def _is_done(self) -> bool:
        if self.state.memory.is_settled():
            return True
        done, wanted = self.state.memory.iteration, self.state.config.iteration_limit()
        return (wanted is not None and done >= wanted) or (
            done > 0 and not self._clock.fits_another()
        )

    def _is_evaluation_due(self) -> bool:
        config, memory = self.state.config, self.state.memory
        is_affordable = memory.evaluating <= config.evaluation.max_share * self._clock.elapsed()
        return memory.iteration % config.evaluation.every == 0 and (
            is_affordable or not config.time_budget
        )
