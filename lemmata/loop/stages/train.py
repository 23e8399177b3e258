"""Training the network, and handing the new agent to the searches that follow."""

from lemmata.loop.records import Admitted, Trained
from lemmata.loop.state import State
from lemmata.run.monitoring import display


def train(state: State, admitted: Admitted, deadline: float) -> Trained:
    trainer, policy, losses = state.learner.trainer, state.config.agent.policy, []
    if trainer is not None:
        trainer.remember(admitted.examples)
        state.memory.replay(admitted.number, len(admitted.examples), policy.replay_size)
        seed = state.config.phase_seed(admitted.number, "train")
        with display.bar("training", policy.train_iterations) as bar:
            for step in trainer.train(policy.train_iterations, seed, deadline):
                losses.append(step)
                bar.update()
    state.learner.publish()
    return Trained(**vars(admitted), losses=losses)
