"""The teacher: conjecture, prove, rank, learn, and again."""

from collections.abc import Sequence

from lemmata.agent.training import mean_losses, pack
from lemmata.cluster.journal import Journal
from lemmata.cluster.transport import Transport
from lemmata.logic.lemmas import library_file
from lemmata.logic.theory import Theory
from lemmata.loop.examples import Examples, select_examples
from lemmata.loop.learner import Learner
from lemmata.loop.posing import Posed, pose
from lemmata.loop.searcher import Searcher
from lemmata.loop.stock import take_stock
from lemmata.prover.difficulty import Buckets
from lemmata.prover.evaluation import Score
from lemmata.prover.outcomes import FIXED, Conjecture, Outcome, Ranking, rank, refuted_outcomes
from lemmata.prover.results import SearchResult
from lemmata.run.config.schema import Config
from lemmata.run.inputs import Inputs
from lemmata.run.monitoring import display
from lemmata.run.monitoring.clock import Clock
from lemmata.run.monitoring.metrics import library_metrics, search_metrics
from lemmata.run.monitoring.tracking import Tracker
from lemmata.run.storage.directory import RunDirectory
from lemmata.run.storage.history import LIBRARY_FILE
from lemmata.run.storage.snapshots import Memory, Snapshots

_MANY_ITERATIONS = 25


class Teacher:
    def __init__(
        self,
        config: Config,
        inputs: Inputs,
        directory: RunDirectory,
        transport: Transport,
        tracker: Tracker,
        started: float,
    ) -> None:
        self.config, self.inputs, self.directory = config, inputs, directory
        self.transport, self.tracker = transport, tracker
        self.snapshots = Snapshots(directory)
        if (snapshot := self.snapshots.load(display.warn)) is None:
            self.memory, self.learner = (
                Memory(),
                Learner.begin(config, Theory.from_record(inputs.theory)),
            )
            self._save(b"")
        else:
            self.memory, self.learner = snapshot.memory, Learner.restore(config, snapshot)
            display.say(f"Resuming before iteration {self.memory.iteration}")
        self.clock = Clock(
            config.time_budget, started - self.memory.elapsed, self.memory.phase_seconds
        )
        # What a killed teacher has logged already is not logged again.
        self.logged = {
            (row["iteration"], "conjectures" in row) for row in directory.rows("log.jsonl")
        }
        self.new_theorems: list[Outcome] = []
        self.last_scores: dict[str, Score] = {}

    def run(self) -> str:
        """Runs the iterations that are left, and gives the summary."""
        reported = {row["iteration"]: row for row in self.directory.rows("metrics.jsonl")}
        # Only the row of the restored state counts. Later ones are from states that were lost.
        row = reported.get(self.memory.iteration - 1)
        while True:
            journal = Journal(self.snapshots.journal_path(self.memory.iteration))
            self.searcher = Searcher(self.config, self.learner, self.transport, journal)
            is_last = self._is_done()
            if row is None or (is_last and row["evaluation"] is None):
                self._evaluate_and_report(is_last)
            elif is_last:
                self.last_scores = row["evaluation"]
                display.say("The run is complete. More iterations or time_budget would extend it.")
            row = None
            if is_last:
                return self._summary()
            self._iterate(self.memory.iteration)

    def _is_done(self) -> bool:
        done, wanted = self.memory.iteration, self.config.iteration_limit()
        return (wanted is not None and done >= wanted) or (
            done > 0 and not self.clock.fits_another()
        )

    def _iterate(self, iteration: int) -> None:
        config, clock, memory, learner = self.config, self.clock, self.memory, self.learner
        with clock.phase("conjecture") as deadline:
            posed = self._pose(iteration, deadline)
        with clock.phase("search") as deadline:
            results = self.searcher.attempt(iteration, posed.problems, deadline)
        with clock.phase("label"):
            buckets, per_step = Buckets.parse(config.difficulty_buckets), config.normalize_logprob
            ranking = rank(iteration, posed.problems, results, memory.settled, buckets, per_step)
            ranking.outcomes.extend(refuted_outcomes(iteration, posed.refuted))
            examples, labels = Examples(), learner.agent.labels
            if config.learns():
                examples = select_examples(learner.rules, config, labels, results, ranking.outcomes)
        # What was found is written before training, so that stopping there loses none of it.
        with clock.phase("write"):
            self._write_findings(iteration, results, ranking, examples)
        with clock.phase("library"):
            self.new_theorems = take_stock(config, learner, memory, results, ranking.outcomes)
        with clock.phase("train") as deadline:
            message = f"Training on {len(examples.encoded)} new examples."
            self._log(iteration, message if learner.trainer else "Not training.")
            losses = learner.train(
                examples.encoded, config.phase_seed(iteration, "train"), deadline
            )
            learner.publish()

        memory.metrics = {
            "iteration": iteration,
            **search_metrics(results, ranking),
            "samples": posed.samples,
            "theorems": memory.theorems,
            "library": library_metrics(learner.agent.lemmas) if config.library.enabled else None,
            "examples": len(examples.encoded),
            "train_steps": len(losses),
            "losses": mean_losses(losses)._asdict(),
            "seconds": clock.take_seconds(),
        }
        memory.iteration, memory.elapsed = iteration + 1, clock.elapsed()
        if learner.trainer is not None:
            memory.replay(iteration, len(examples.encoded), config.agent.policy.replay_size)
        self._save(pack(examples.encoded))

    def _save(self, new_examples: bytes) -> None:
        learner = self.learner
        self.directory.write("library.p", library_file(learner.agent.theory, learner.agent.lemmas))
        self.directory.write_list(LIBRARY_FILE, learner.agent.lemmas)
        self.snapshots.save(
            self.memory, learner.checkpoint, learner.optimiser_bytes(), new_examples
        )

    def _pose(self, iteration: int, deadline: float) -> Posed:
        if self.inputs.fixed is not None:
            posed = Posed([Conjecture(name, text, FIXED) for name, text in self.inputs.fixed])
        else:
            kept = self.snapshots.problems_path(iteration)
            posed = pose(self.config, self.learner, self.memory, deadline, kept)
        message = f"It #{iteration}: posing {len(posed.problems)} conjectures."
        self._log(iteration, message, conjectures=[each.statement for each in posed.problems])
        return posed

    def _write_findings(
        self, iteration: int, results: Sequence[SearchResult], ranking: Ranking, examples: Examples
    ) -> None:
        write = self.directory.write_list
        earlier = f"outcomes_{iteration - 1}.json" if self.config.outcomes.cumulative else None
        write(
            f"results_{iteration}.json",
            (
                {k: v for k, v in vars(each).items() if k != "solved"} | {"status": each.status}
                for each in results
            ),
        )
        write(f"outcomes_{iteration}.json", (each.to_json() for each in ranking.outcomes), earlier)
        write(f"examples_{iteration}.json", examples.readable)
        if earlier and iteration == _MANY_ITERATIONS:
            display.say(
                "Each outcomes file repeats all before it; outcomes.cumulative=false saves disk."
            )

    def _log(self, iteration: int, message: str, **more: object) -> None:
        if (iteration, "conjectures" in more) not in self.logged:
            self.directory.put("log.jsonl", {"iteration": iteration, "msg": message, **more})

    def _evaluate_and_report(self, is_last: bool) -> None:
        """Scores the newest agent, and completes the metrics of the iteration that made it."""
        memory, clock, finished = self.memory, self.clock, self.memory.iteration - 1
        if finished < 0:
            with clock.phase("first_evaluation") as deadline:
                memory.first_scores = self.last_scores = self._evaluate(deadline)
            if memory.first_scores:
                display.say(f"before training: {display.scores_text(memory.first_scores)}")
            return
        scores = None
        if is_last or self._is_evaluation_due():
            with clock.phase("evaluate") as deadline:
                scores = self.last_scores = self._evaluate(deadline)
            # The first is not counted: it is the slowest, and would crowd out the steepest ones.
            memory.evaluating += memory.phase_seconds["evaluate"]
        metrics = memory.metrics | {
            "evaluation": scores,
            **({"first_evaluation": memory.first_scores} if finished == 0 else {}),
            "seconds": memory.metrics["seconds"] | clock.take_seconds(),
            "elapsed": round(clock.elapsed(), 3),
        }
        self.directory.put("metrics.jsonl", metrics, lambda row: row["iteration"] == finished)
        self.tracker.log(metrics, (each.to_table_row() for each in self.new_theorems))
        display.say(display.iteration_line(metrics))

    def _evaluate(self, deadline: float) -> dict[str, Score]:
        if not (self.config.evaluation.enabled and self.config.learns()):
            return {}
        return self.searcher.evaluate(self.inputs.statement_sets, deadline)

    def _is_evaluation_due(self) -> bool:
        settings, memory = self.config.evaluation, self.memory
        is_affordable = memory.evaluating <= settings.max_share * self.clock.elapsed()
        return memory.iteration % settings.every == 0 and (
            is_affordable or not self.config.time_budget
        )

    def _summary(self) -> str:
        memory, nodes = self.memory, self.config.agent.max_mcts_nodes
        parts = []
        if self.inputs.fixed is not None:
            seen = self.learner.agent.count_trained_on([each.text for each in self.inputs.fixed])
            parts.append(display.fixed_table(self.inputs.fixed, memory.verdicts, seen))
        if self.config.learns():
            parts.append(display.theorems_found(memory.theorems, memory.best))
        if self.learner.rules.lemmas and self.config.learns():
            parts.append(display.library(self.learner.agent.lemmas))
        if memory.first_scores:
            parts.append(display.before_and_after(memory.first_scores, self.last_scores, nodes))
        return "\n\n".join([*parts, f"The run's files are in {self.directory.path}"])
