from collections import Counter

import numpy as np
import pytest
from conftest import configured, taught

from lemmata import Theory
from lemmata.loop.listing import list_outcomes
from lemmata.loop.records import Conjecture, Searched
from lemmata.loop.stages.examples import teach
from lemmata.loop.stages.score import with_difficulties
from lemmata.posing.sampling import new_conjectures
from lemmata.prover.difficulty import Buckets, label
from lemmata.prover.results import Proof, SearchResult
from lemmata.prover.scoring import Surprisal
from lemmata.prover.search import search

ATOMS = ["long", "short", "deep", "flat", "old", *"abcdexy"]
LETTERS = Theory.from_record(
    {"name": "", "source": "".join(f"{a} : prop." for a in ATOMS), "premises": []}
)
BUCKETS = Buckets.parse([{"triv": 100}, {"hard": 20}, {"easy": 50}])


def labels(scores):
    thresholds = BUCKETS.thresholds(scores)
    return [label(score, thresholds) for score in scores]


@pytest.mark.parametrize("seed", range(30))
def test_thresholds_are_numpys_percentiles_ties_included(seed):
    random = np.random.default_rng(seed)
    scores = (-random.exponential(2, random.integers(1, 60)).round(seed % 3)).tolist()
    hard, easy, triv = (np.percentile(scores, percentile) for percentile in (20, 50, 100))
    assert BUCKETS.thresholds(scores) == {"hard": hard, "easy": easy, "triv": triv}
    for score, name in zip(scores, labels(scores), strict=True):
        assert (name == "hard") == (score <= hard and score < easy)
        assert (name == "triv") == (score > easy or score == triv)


def test_the_least_likely_are_the_hardest():
    assert labels([-float(n) for n in range(10)]) == ["triv"] * 5 + ["easy"] * 3 + ["hard"] * 2


def test_ties_do_not_make_trivial_proofs_hard():
    assert labels([-0.7] * 9) == ["triv"] * 9
    assert Counter(labels([-5.0] + [0.0] * 19)) == {"hard": 1, "triv": 19}
    assert Counter(labels([-1.0] * 7 + [0.0] * 3)) == {"easy": 7, "triv": 3}


def proof(statement, logprob, steps=1):
    return Proof(statement, [], ["step"] * steps, steps, [], logprob)


def proved(statement, logprob, steps=1):
    return SearchResult(statement, "proved", found=proof(statement, logprob, steps))


def ranked(results, known=(), per_step=False, theory=LETTERS):
    conjectures = [
        Conjecture(str(n), result.statement, "model") for n, result in enumerate(results)
    ]
    outcomes = list_outcomes(
        theory, Searched(0, conjectures, [], {}, {}, {}, [], [], [], None, results, theory), known
    )
    return with_difficulties(outcomes, Surprisal(per_step), BUCKETS)[0]


def difficulties(results, known=(), per_step=False):
    return {o.problem: o.difficulty for o in ranked(results, known, per_step)}


def test_ranking_per_step():
    results = [proved("long", -6, steps=6), proved("short", -3)]
    assert difficulties(results) == {"long": "hard", "short": "triv"}
    assert difficulties(results, per_step=True) == {"long": "triv", "short": "hard"}


def test_new_hindsight_is_labelled_on_the_conjectures_thresholds():
    found = [
        proof("deep", -9),
        proof("flat", 0),
        proof("old", -9),
        proof("a", -9),
        proof("deep", 0),
    ]
    results = [proved("a", -4), proved("b", -2), SearchResult("c", "exhausted", hindsight=found)]
    results += [SearchResult("d", "out_of_time"), SearchResult("e", "error")]
    conjectures = {"a": "hard", "b": "triv", "c": "fail", "d": "fail", "e": "error"}
    assert difficulties(results, known={"old"}) == conjectures | {"deep": "hard", "flat": "triv"}


def test_hindsight_is_ranked_on_its_own_when_nothing_is_proved():
    failed = SearchResult("c", "exhausted", hindsight=[proof("x", -3), proof("y", -1)])
    assert difficulties([failed]) == {"c": "fail", "x": "hard", "y": "triv"}
    assert difficulties([SearchResult("c", "exhausted")]) == {"c": "fail"}


def readable_examples(*overrides, keep=lambda result: True):
    theory = Theory.load("nat-add")
    config = configured("agent.max_mcts_nodes=60", *overrides).config
    conjectures = list(new_conjectures(theory, None, 60, seed=0))
    results = list(filter(keep, search(theory, conjectures, config.search_settings(0), None)))
    results = [taught(theory, result) for result in results]
    results.append(SearchResult("(= z (s (s (s (s z)))))", "error"))
    outcomes = ranked(results, theory=theory)
    return outcomes, [row for _, rows in teach(theory, config, results, outcomes) for row in rows]


def kinds(examples):
    return {"conjecture" if isinstance(each, str) else each["type"] for each in examples}


def test_each_conjecture_example_carries_its_own_statement_and_errors_teach_nothing():
    outcomes, examples = readable_examples()
    expected = {f"Conj:({o.difficulty}) {o.problem}" for o in outcomes if o.status != "error"}
    written = {each for each in examples if isinstance(each, str)}
    assert written <= expected and len(written) > 0.9 * len(expected) > 60


def test_the_ablation_switches():
    def unproved(result):
        return result.found is None

    assert kinds(readable_examples(keep=unproved)[1]) == {"policy", "value", "conjecture"}
    assert kinds(readable_examples("freeze_conjecturer=true")[1]) == {"policy", "value"}
    outcomes, examples = readable_examples(
        "train_policy_on_hindsight_examples=false", keep=unproved
    )
    assert kinds(examples) == {"value", "conjecture"}
    assert not any(outcome.proof for outcome in outcomes)


def test_hindsight_that_shows_facts_need_not_be_imitated(theory_from):
    theory = theory_from("p : prop. q : prop. r : prop. s : prop. f : [p -> q]. g : [q -> r].")
    settings = configured().config.search_settings(0)
    results = [taught(theory, each) for each in search(theory, ["[p -> s]"], settings, None)]
    outcomes = ranked(results, theory=theory)

    def imitates(*overrides):
        examples = teach(theory, configured(*overrides).config, results, outcomes)
        return any(example.sequence.target is not None for example, _ in examples)

    assert [each.problem for each in outcomes if each.found] == ["[p -> r]"]
    assert imitates() and not imitates("imitate_forward_hindsight=false")
