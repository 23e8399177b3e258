"""Makes a run's newest network the shipped agent: `python .ci/ship_agent.py RUN`."""

import sys
from pathlib import Path

from lemmata import Agent, Theory
from lemmata.agent.shipped import PRETRAINED_FILE
from lemmata.logic.carrying import Shelved
from lemmata.logic.theory import shipped_theories
from lemmata.run.config.schema import TheoryConfig
from lemmata.run.storage.history import library_of, read_library

run = Path(sys.argv[1])
trained = Agent.load(run)
# Its checkpoint holds whichever theory it visited last, with that one's lemmas.
shipped = Agent(TheoryConfig().load(), trained.labels, trained.network)
for name in shipped_theories():
    lemmas = read_library(run, library_of(name))
    shipped.shelves.append(Shelved(Theory.load(name).engine.assumptions(), lemmas))
shipped.save(PRETRAINED_FILE)
