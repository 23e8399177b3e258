"""Shows what one search proves on the way, as a Peano file that `lemmata check` accepts.

example:
  lemmata hindsight --theory nat-add "[('a : nat) -> ('b : nat) -> (= (+ 'a 'b) (+ 'b 'a))]"
"""

import argparse
import sys

from lemmata._peano import EngineError
from lemmata.cli.options import (
    add_agent_options,
    add_search_options,
    load_theory_and_agent,
    search_settings,
    whole_number,
)
from lemmata.logic.lemmas import cited, library_file, offers
from lemmata.logic.scripts import Theorem
from lemmata.prover.search import search
from lemmata.prover.settings import Tuning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("statement", metavar="STATEMENT")
    add_agent_options(parser)
    add_search_options(parser)
    parser.add_argument(
        "-n",
        type=whole_number(0, 2**31),
        default=Tuning.max_hindsight,
        help="the most theorems to harvest (default: %(default)s, as in a run)",
    )


def run(options: argparse.Namespace) -> int:
    theory, agent = load_theory_and_agent(options)
    statement = theory.canonical(options.statement)
    settings = search_settings(options).without_harvest()
    settings.max_hindsight = options.n
    lemmas = [] if agent is None else agent.lemmas_for(theory)
    [result] = search(theory.with_lemmas(offers(lemmas)), [statement], settings, agent)
    if result.error:
        raise EngineError(result.error)

    named = [(f"hindsight_{number}", proof) for number, proof in enumerate(result.hindsight, 1)]
    named += [("statement", result.found)] if result.found else []
    theorems = [Theorem(name, proof.statement, proof.script) for name, proof in named]
    used = cited(lemmas, (rule for _, proof in named for rule in proof.rules))
    print(library_file(theory, used, theorems), end="")
    print(
        f"{result.status} after {result.expansions} expansions; "
        f"{len(result.hindsight)} theorems on the way",
        file=sys.stderr,
    )
    return 0
