"""No input escapes a limit. Searches are bounded by counts, and memory by the operating system."""

import json
import resource
import signal
import subprocess
import sys
from functools import reduce

import pytest

from lemmata import Theory, prove
from lemmata.logic.theory import SHIPPED
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

NAT = (SHIPPED / "nat-add.p").read_text()
ZERO_ADD = "[('a : nat) -> (= (+ z 'a) 'a)]"
# Allocations and stacks together, of which the engine reserves 512 MB.
MEMORY = 2 << 30
# Far more than any case needs. It ends a test that would otherwise never end.
CPU_SECONDS = 60
ALL_OF_A_SEARCH = """
import json, sys
from lemmata._peano import Engine
from lemmata.logic.theory import Theory
from lemmata.prover.analysis import Analyser
from lemmata.prover.search import search
from lemmata.prover.settings import SearchSettings

for source, statement, expansions in json.load(sys.stdin):
    theory = Theory("own", Engine.from_source("own", source, None))
    settings = SearchSettings(expansions=expansions, prune=True)
    [result] = search(theory, [statement], settings, None)
    analyser = Analyser(theory, settings)
    for ask in (analyser.triage, analyser.appraisals, analyser.generalisations, analyser.pairs):
        ask([statement])
    print(result.stop, flush=True)
"""


def unary(count, term="z"):
    return "(s " * count + term + ")" * count


def names(count):
    return [f"'a{number}" for number in range(count)]


def for_all(count, body):
    return f"[{''.join(f'({name} : nat) -> ' for name in names(count))}{body}]"


def total(terms):
    return reduce(lambda left, right: f"(+ {left} {right})", terms)


def chain(relation, count):
    return "".join(f"({relation} 'a{n} 'a{n + 1}) -> " for n in range(count - 1))


def wide_axiom(arity):
    return f"f : [{'nat -> ' * arity}nat]. fa : (= (f {' '.join(names(arity))}) 'a0)."


DOUBLED = "d0 : nat = (s z). " + "".join(f"d{n + 1} : nat = (+ d{n} d{n}). " for n in range(17))
FAMILY = "vector : [nat -> type]. length : [('n : nat) -> (vector 'n) -> nat]."
FOUR_PREMISES = (
    "le : [nat -> nat -> prop]. "
    "r : [(le 'a 'b) -> (le 'c 'd) -> (le 'e 'f) -> (le 'g 'h) -> (le (+ 'a 'c) (+ 'f 'h))]."
)
# What each adds to the theory, its statement, and how many expansions it gets.
HARD = {
    "deep": ("", f"(= {unary(9000)} {unary(8999)})", 5),
    "wide": ("", for_all(100, f"(= {total(names(100))} {total(names(100)[::-1])})"), 5),
    "many hypotheses": ("", for_all(60, f"{chain('=', 60)}(= (s 'a0) 'a59)"), 130),
    "huge hypothesis": ("", for_all(1, f"(= 'a0 z) -> (= {total(names(1) * 4000)} z) -> false"), 8),
    "deep pattern": (f"r : (= {unary(4000, *names(1))} z).", f"(= {unary(3999)} z)", 3),
    "shared terms": (DOUBLED, "(= d17 (s d17))", 10),
    "many premises": (FOUR_PREMISES, for_all(40, f"{chain('le', 40)}(le z z)"), 90),
    "dependent types": (FAMILY, f"(= {unary(3000)} z)", 3),
}


def limit():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, text=True, preexec_fn=limit, **pipes)


def test_a_deep_sum_is_proved_within_memory():
    statement = f"(= (+ {unary(9000)} (s z)) {unary(9001)})"
    proving = start("-m", "lemmata", "prove", "--theory", "nat-add", statement, "--json")
    printed, errors = proving.communicate()
    assert proving.returncode == 0, errors
    assert json.loads(printed)["status"] == "proved"


def test_a_search_and_all_that_follows_it_stay_within_memory():
    cases = [
        (f"{NAT} false : prop. {more}", statement, expansions)
        for more, statement, expansions in HARD.values()
    ]
    searching = start("-c", ALL_OF_A_SEARCH)
    printed, errors = searching.communicate(json.dumps(cases))
    stops = dict(zip(HARD, printed.split(), strict=False))
    assert stops == dict.fromkeys(HARD, "out_of_expansions"), errors


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_deep_search_heeds_signals(number):
    script = (
        "import sys, threading, os; from lemmata.cli.main import main; "
        "from lemmata.prover import search; turns = search._advance_in_turns; "
        # The signal comes once the search is under way.
        f"timer = threading.Timer(0.1, os.kill, (os.getpid(), {int(number)})); "
        "search._advance_in_turns = lambda *them: (timer.start(), turns(*them)); sys.exit(main())"
    )
    options = ["--theory", "nat-add", "--no-refute", "--nodes", 2**31]
    proving = start("-c", script, "prove", HARD["deep"][1], *options)
    assert (proving.communicate()[1], proving.returncode) == ("interrupted\n", 130)


def test_reading_the_statement_counts_against_the_time():
    [result] = search(Theory.load("nat-add"), [ZERO_ADD], SearchSettings(timeout=1e-9), None)
    assert (result.stop, result.expansions) == ("out_of_time", 0)


@pytest.mark.parametrize(
    "more",
    [wide_axiom(6), wide_axiom(50), "".join(f"c{n} : nat. " for n in range(2000))],
    ids=["six-parameters", "fifty-parameters", "constants"],
)
def test_what_is_unrelated_costs_no_expansion(theory_from, more):
    plain, ours = (
        prove(theory_from(source), ZERO_ADD, refute=False) for source in (NAT, NAT + more)
    )
    assert (ours.status, ours.expansions) == ("proved", plain.expansions)


@pytest.mark.parametrize("count", [8, 12, 24, 60])
def test_many_variables_are_introduced_at_once(count):
    terms = total(names(count))
    result = prove(
        Theory.load("nat-add"), for_all(count, f"(= (+ {terms} z) {terms})"), refute=False
    )
    assert result.status == "proved" and result.expansions < 4 * count + 50


def test_so_are_many_variables_between_hypotheses():
    inputs = "".join(f"({name} : nat) -> (= {name} {name}) -> " for name in names(24))
    result = prove(Theory.load("nat-add"), f"[{inputs}(= (+ 'a0 z) 'a0)]", refute=False)
    assert result.status == "proved"
