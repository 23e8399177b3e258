"""What the stages read and change."""

from lemmata.loop.blamed import blamed
from lemmata.loop.learner import Learner
from lemmata.loop.plugin_set import PluginSet
from lemmata.loop.records import Planned
from lemmata.loop.sampler import RemoteSampler
from lemmata.loop.searcher import Searcher
from lemmata.loop.user_plugins import UserPlugins
from lemmata.posing.filters import Unrefuted
from lemmata.posing.resources import Resources
from lemmata.prover.analysis import Analyser
from lemmata.prover.scoring import Surprisal
from lemmata.run.config.schema import Config
from lemmata.run.inputs import Inputs
from lemmata.run.storage.snapshots import Memory


class State:
    def __init__(
        self,
        config: Config,
        inputs: Inputs,
        memory: Memory,
        learner: Learner,
        searcher: Searcher,
        sampler: RemoteSampler,
        users: UserPlugins,
    ) -> None:
        self.config, self.inputs, self.memory = config, inputs, memory
        self.learner, self.searcher, self._sampler, self._users = learner, searcher, sampler, users
        # By number, the iterations that have been posed and not yet learned from.
        self.underway: dict[int, Planned] = {}
        self._take_up_theory()
        scorer = Surprisal(config.normalize_logprob)
        self.plugins = PluginSet(users, self.resources, scorer, poses=inputs.fixed is None)

    def follow_learner(self, sources: bytes) -> None:
        """To its new theory. `sources` are the states of our own there, if they have any."""
        self._take_up_theory()
        self.plugins.turn_to(self.resources, sources)

    def _take_up_theory(self) -> None:
        config, memory, learner, users = self.config, self.memory, self.learner, self._users
        self.theory = learner.agent.theory
        # It has no lemmas, so that the share of trivial samples means the same all run long.
        self.analyser = Analyser(self.theory, config.agent.search, config.threads())
        self.resources = Resources(
            settings=config.sources,
            theory=self.theory,
            library=learner.library,
            settled=memory.settled,
            unrefuted=Unrefuted(self.analyser),
            refutes=config.refutation.enabled,
            n_conjectures=config.n_conjectures,
            tuning=config.agent.search,
            threads=config.threads(),
            goals=memory.goals,
            draw=self._sampler.draw,
            ask=self._sampler.ask,
        )
        if users.admission is not None:
            learner.library.rule = blamed("admission", users.admission)
        # It is not stored, so that each launch warns of them.
        self.collapsed: set[str | None] = set()
