"""Running the teacher's stages until the run is done, with a clock, a recorder and a keeper."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lemmata.cluster.choice import is_distributed
from lemmata.cluster.courier import Courier
from lemmata.loop.evaluation import evaluate
from lemmata.loop.idleness import Idleness
from lemmata.loop.keeper import Keeper
from lemmata.loop.narration import narrate, narrate_start
from lemmata.loop.recall import keep_posed, recall_outcomes, recall_posed
from lemmata.loop.recorder import Recorder
from lemmata.loop.records import Begun, Iteration, Posed, Trained
from lemmata.loop.teacher import ASKING, LEARNING, POSE, SEND, Stage
from lemmata.loop.visits import is_at_hand
from lemmata.prover.outcomes import Outcome
from lemmata.run.monitoring import display, summaries
from lemmata.run.monitoring.clock import EVALUATE, FIRST_EVALUATION, Clock
from lemmata.run.monitoring.tracking import Tracker
from lemmata.run.storage.directory import Row, RunDirectory


class Supervisor:
    def __init__(
        self,
        keeper: Keeper,
        directory: RunDirectory,
        tracker: Tracker,
        courier: Courier,
        started: float,
    ) -> None:
        self._keeper, self._directory, self._tracker = keeper, directory, tracker
        self.state, self._recorder = keeper.state, Recorder(keeper.state, directory)
        config, memory = self.state.config, self.state.memory
        self._courier = courier
        poses = self.state.inputs.fixed is None
        self._idleness = Idleness(config, poses, is_distributed())
        shares = {stage.name: stage.share for stage in (*ASKING, *LEARNING)}
        self._clock = Clock(
            config.time_budget, started - memory.elapsed, shares, memory.phase_seconds
        )
        # Only the row of the restored state counts. Later ones are from states that were lost.
        rows = {row["iteration"]: row for row in directory.rows("metrics.jsonl")}
        self.last_row: Row | None = rows.get(memory.iteration - 1)
        self._reported = set(rows)

    def iterations(self) -> Iterator[Iteration]:
        """Those that are left. Each is saved, evaluated and shown to the callbacks first."""
        state, memory = self.state, self.state.memory
        narrate_start(state)
        is_last, row = self._is_done(), self.last_row
        if not is_last:
            self._idleness.review(self._courier.processes())
            for plan in list(state.underway.values()):
                self._run([SEND], plan)
        if memory.iteration == 0:
            self._ask_ahead(not is_last)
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
        state, memory = self.state, self.state.memory
        self._keeper.take_up_next_theory()
        self._ask_until(number + state.config.lag)
        self._show(state.underway[number])
        trained: Trained = self._run(LEARNING, state.underway[number], self._show)
        memory.iteration, memory.metrics = number + 1, self._recorder.metrics(trained)
        self._ask_ahead(not memory.is_settled() and self._clock.fits_another())
        memory.metrics["seconds"] = self._clock.take_seconds()
        memory.elapsed, memory.owes_callbacks = self._clock.elapsed(), True
        self._keeper.save(trained.examples)
        return trained

    def _ask_ahead(self, may_go_on: bool) -> None:
        """With a lag, workers get their next searches before the saving and the evaluating."""
        if may_go_on and (lag := self.state.config.lag):
            self._ask_until(self.state.memory.iteration + lag)

    def _ask_until(self, last: int) -> None:
        state = self.state
        for number in range(state.memory.iteration + len(state.underway), last + 1):
            if not is_at_hand(state, number):
                return
            self._run(ASKING[1:], self._pose(number))

    def _pose(self, number: int) -> Posed:
        """Conjectures that are posed ahead are saved with the state. The others are kept here."""
        state, kept = self.state, self._keeper.snapshots.problems_path(number)
        is_next = number == state.memory.iteration
        if is_next and (recalled := recall_posed(state, kept, number)):
            return recalled
        posed: Posed = self._run([POSE], Begun(number))
        if is_next:
            keep_posed(state, kept, posed)
        return posed

    def _run(
        self, stages: Sequence[Stage], record: Any, show: Callable[[Any], None] | None = None
    ) -> Any:
        for stage in stages:
            with self._clock.timing(stage.name) as deadline:
                given, record = record, stage.run(self.state, record, deadline)
                if show and record is not given:
                    show(record)
        return record

    def _show(self, record: object) -> None:
        self._recorder.record(record)
        narrate(self.state, record)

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
        if is_last:
            self.state.searcher.take_back()
        if is_last or self._is_evaluation_due():
            with clock.timing(EVALUATE) as deadline:
                scores = evaluate(self.state, deadline)
            # The first is not counted: it is the slowest, and would crowd out the steepest ones.
            memory.evaluating += memory.phase_seconds[EVALUATE]
        self.last_row = row = memory.metrics | {
            "evaluation": scores,
            **({FIRST_EVALUATION: memory.first_scores} if finished == 0 else {}),
            "seconds": memory.metrics["seconds"] | clock.take_seconds(),
            "busy": self._courier.meter.read(),
            "elapsed": round(clock.elapsed(), 3),
        }
        if finished in self._reported:
            self._directory.replace("metrics.jsonl", row, lambda old: old["iteration"] == finished)
        else:
            self._directory.append("metrics.jsonl", row)
        self._tracker.log(row, new_theorems)
        display.say(summaries.iteration_line(row))
        if not is_last:
            self._idleness.review(self._courier.processes(), row)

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
