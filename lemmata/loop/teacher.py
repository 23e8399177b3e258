"""The teacher: conjecture, prove, rank, learn, and again."""

import itertools
import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lemmata.agent.agent import Agent
from lemmata.agent.training import Losses, Trainer
from lemmata.cluster.local import LocalPool
from lemmata.cluster.task import Weights, make_tasks, rechecked
from lemmata.logic.statements import Statement
from lemmata.logic.theory import Theory
from lemmata.loop import display
from lemmata.loop.clock import Clock
from lemmata.loop.config import Config
from lemmata.loop.difficulty import Buckets
from lemmata.loop.evaluation import Score, score
from lemmata.loop.examples import Examples, select_examples
from lemmata.loop.metrics import mean_losses, search_metrics
from lemmata.loop.outcomes import Ranking, rank
from lemmata.loop.run_directory import RunDirectory
from lemmata.prover.conjecture import new_conjectures
from lemmata.prover.results import Proof, SearchResult
from lemmata.prover.settings import SearchSettings

_RANDOM_PHASES = ("conjecture", "search", "train")


class Teacher:
    def __init__(
        self,
        config: Config,
        theory: Theory,
        statement_sets: Mapping[str, Sequence[Statement]],
        directory: RunDirectory,
        pool: LocalPool,
        clock: Clock,
    ) -> None:
        self.config, self.theory, self.statement_sets = config, theory, statement_sets
        self.directory, self.pool, self.clock = directory, pool, clock
        self.buckets = Buckets.parse(config.difficulty_buckets)
        policy = config.agent.policy
        self.precision = config.search_settings(config.seed).precision
        self.agent = Agent.create(theory, self.buckets.labels(), policy.shape(), config.seed)
        self.weights: Weights | None = None
        self.trainer = None
        if self.agent.model is not None:
            self.trainer = Trainer(
                self.agent.model,
                theory.calculus,
                lr=policy.lr,
                batch_tokens=policy.batch_size,
                replay_size=policy.replay_size,
                precision=self.precision,
            )
        self.proved: set[str] = set()
        self.best: list[Proof] = []
        self.first_scores: dict[str, Score] = {}
        self.last_scores: dict[str, Score] = {}

    def run(self) -> str:
        """Runs all iterations, and gives the summary."""
        self._save_agent(0)
        with self.clock.phase("first_evaluation") as deadline:
            self.first_scores = self.last_scores = self._evaluate(deadline)
        if self.first_scores:
            display.say(f"before training: {display.scores_text(self.first_scores)}")
        for iteration in itertools.islice(itertools.count(), self.config.iterations):
            if not self._iterate(iteration):
                break
        nodes, path = self.config.agent.max_mcts_nodes, self.directory.path
        scores = self.first_scores, self.last_scores
        return display.summary(len(self.proved), self.best, *scores, nodes, path)

    def _iterate(self, iteration: int) -> bool:
        """One iteration, which starts from the saved `{iteration}.pt`. Says whether more follow."""
        config, clock = self.config, self.clock
        with clock.phase("conjecture") as deadline:
            conjectures = self._conjecture(iteration, deadline)
        with clock.phase("search") as deadline:
            settings = config.search_settings(self._seed(iteration, "search"))
            results = self._search("searching", conjectures, settings, deadline)
        with clock.phase("label"):
            ranking = rank(iteration, results, self.proved, self.buckets, config.normalize_logprob)
            proofs = [outcome.proof for outcome in ranking.outcomes if outcome.proof]
            self.proved.update(proof.statement for proof in proofs)
            self.best = display.best_theorems([*self.best, *proofs])
            labels = self.agent.labels
            examples = select_examples(self.theory, config, labels, results, ranking.outcomes)
        # What was found is written before training, so that stopping there loses none of it.
        with clock.phase("write"):
            self._write_findings(iteration, results, ranking, examples)
        with clock.phase("train") as deadline:
            losses = self._train(iteration, examples, deadline)
            self._save_agent(iteration + 1)
        is_last = iteration + 1 == config.iterations or not clock.fits_another()
        scores = None
        if is_last or (iteration + 1) % config.evaluation.every == 0:
            with clock.phase("evaluate") as deadline:
                scores = self.last_scores = self._evaluate(deadline)

        metrics: dict[str, Any] = {
            "iteration": iteration,
            **search_metrics(results, ranking),
            "theorems": len(self.proved),
            "examples": len(examples.encoded),
            "train_steps": len(losses),
            "losses": mean_losses(losses),
            "evaluation": scores,
            **({"first_evaluation": self.first_scores} if iteration == 0 else {}),
            "seconds": clock.end_iteration(),
            "elapsed": round(clock.elapsed(), 3),
        }
        self.directory.append("metrics.jsonl", metrics)
        display.say(display.iteration_line(metrics))
        return not is_last

    def _save_agent(self, number: int) -> None:
        self.agent.save(self.directory.path / f"{number}.pt")
        self.weights = Weights.of(self.agent)

    def _conjecture(self, iteration: int, deadline: float) -> list[str]:
        wanted, conjectures = self.config.n_conjectures, []
        message = ""
        with display.bar("conjecturing", wanted) as bar:
            for conjecture in new_conjectures(
                self.theory,
                self.agent,
                wanted,
                seed=self._seed(iteration, "conjecture"),
                known=self.proved,
                max_tokens=self.config.max_conjecture_tokens,
                precision=self.precision,
            ):
                conjectures.append(conjecture)
                bar.update()
                if time.monotonic() > deadline and len(conjectures) >= self.config.task_size:
                    break
            else:
                if len(conjectures) < wanted:
                    message = f" New statements ran short of the {wanted} asked for."
        message = f"It #{iteration}: posing {len(conjectures)} conjectures.{message}"
        if len(conjectures) < wanted:
            display.say(message)
        entry = {"iteration": iteration, "msg": message, "conjectures": conjectures}
        self.directory.append("log.jsonl", entry)
        return conjectures

    def _search(
        self, doing: str, statements: Sequence[str], settings: SearchSettings, deadline: float
    ) -> list[SearchResult]:
        tasks = make_tasks(self.theory, statements, settings, self.weights, self.config.task_size)
        results: list[SearchResult] = []
        with display.bar(doing, len(statements)) as bar:
            for returned in self.pool.run(tasks, self.weights, deadline):
                results += [rechecked(self.theory, result) for result in returned]
                bar.update(len(returned))
        for reason in dict.fromkeys(result.error for result in results if result.error):
            display.say(f"warning: a search failed: {reason}")
        return results

    def _write_findings(
        self, iteration: int, results: Sequence[SearchResult], ranking: Ranking, examples: Examples
    ) -> None:
        directory, rows = self.directory, (outcome.to_json() for outcome in ranking.outcomes)
        directory.write_list(f"results_{iteration}.json", (each.to_json() for each in results))
        directory.write_outcomes(iteration, rows, self.config.outcomes.cumulative)
        directory.write_list(f"examples_{iteration}.json", examples.readable)

    def _train(self, iteration: int, examples: Examples, deadline: float) -> list[Losses]:
        message = f"Training on {len(examples.encoded)} new examples."
        if self.trainer is None:
            message = "Not training: the policy is uniform."
        self.directory.append("log.jsonl", {"iteration": iteration, "msg": message})
        losses: list[Losses] = []
        if self.trainer is not None:
            self.trainer.remember(examples.encoded)
            steps = self.config.agent.policy.train_iterations
            with display.bar("training", steps) as bar:
                for step in self.trainer.train(steps, self._seed(iteration, "train")):
                    losses.append(step)
                    bar.update()
                    if time.monotonic() > deadline:
                        break
        return losses

    def _evaluate(self, deadline: float) -> dict[str, Score]:
        settings = self.config.search_settings(self.config.seed).without_harvest()
        scores = {}
        for name, statements in self.statement_sets.items():
            texts = [statement.text for statement in statements]
            results = self._search(f"evaluating on {name}", texts, settings, deadline)
            scores[name] = score(statements, results)
        return scores

    def _seed(self, iteration: int, phase: str) -> int:
        """Each phase has its own seed, so none depends on how much randomness another used."""
        entropy = [self.config.seed, iteration, _RANDOM_PHASES.index(phase)]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])
