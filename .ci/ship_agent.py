"""Makes a run's newest network the shipped agent: `python .ci/ship_agent.py RUN`."""

import sys

from lemmata import Agent
from lemmata.agent.shipped import PRETRAINED_FILE
from lemmata.run.config.schema import TheoryConfig

trained = Agent.load(sys.argv[1])
# Its checkpoint holds whichever theory it visited last, with that one's lemmas.
Agent(TheoryConfig().load(), trained.labels, trained.network).save(PRETRAINED_FILE)
