"""The page, as a real browser shows it."""

import itertools
import json
import re
import shutil

import pytest
from conftest import ROOT, bootstrap, lemmata, program, read
from playwright.sync_api import sync_playwright

from lemmata import Theory
from lemmata.report.findings import MAX_THEOREMS
from lemmata.report.page import write_report

pytestmark = pytest.mark.slow
MARKUP = """</script><img src=x onerror="throw 1">&amp;'"""


def notation(theory, statement):
    return Theory.load(theory).engine.notations([statement])[0]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # Chromium's own background traffic has nowhere to go either.
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(
            executable_path=program("chromium", "Chromium"), args=offline
        )


@pytest.fixture
def show(browser):
    """Opens a page. The test fails if that logs anything, throws or asks for another file."""
    page, complaints = browser.new_page(), []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error))

    def open_file(path):
        page.on("request", lambda r: r.url == path.as_uri() or complaints.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert complaints == []


@pytest.fixture
def run(finished_run, tmp_path):
    return shutil.copytree(finished_run[0], tmp_path / "run")


def column(page, number):
    return page.locator(f"#outcomes tbody td:nth-child({number})").all_inner_texts()


def test_a_finished_run_has_its_curves_and_statement_sets(run, show):
    page = show(run / "report.html")
    titles = " ".join(page.locator("figure:has(svg path) figcaption").all_inner_texts())
    for topic in ("proved", "by status", "Steps in a proof", "thresholds", "Losses", "per stage"):
        assert topic in titles
    metrics = read(run / "metrics.jsonl")
    scores = {"untrained": metrics[0]["first_evaluation"]}
    scores |= {str(row["iteration"]): row["evaluation"] for row in metrics}
    rows = page.locator("#sets table").first.locator("tr").all_inner_texts()
    assert len(rows) == 1 + 30
    for name, _, shown in (row.split("\t") for row in rows[1:]):
        when = [label for label, score in scores.items() if name in score["kleene"]["names"]]
        assert shown.startswith(when[0] if when else "not proved")


def test_searching_sorting_and_opening(run, show):
    page, outcomes = show(run / "report.html"), read(run / "outcomes_1.json")
    longest = max((o for o in outcomes if o["proof"]), key=lambda o: len(o["actions"]))
    page.click("th[data-key=steps]")
    assert (steps := [*map(int, column(page, 2))]) == sorted(steps)
    page.click("th[data-key=steps]")
    assert int(column(page, 2)[0]) == len(longest["actions"]) > steps[0]

    page.fill("#search", longest["problem"])
    assert len(column(page, 1)) == 1 and not page.is_visible("#outcomes pre")
    page.click("#outcomes summary")
    assert longest["proof"][0] in page.inner_text("#outcomes pre")
    assert page.inner_text("#outcomes .math") == notation("propositional-logic", longest["problem"])

    refuted = next(o for o in outcomes if o["counterexample"])
    page.select_option("#status", "refuted")
    page.fill("#search", refuted["problem"])
    page.click("#outcomes summary")
    assert refuted["counterexample"] in page.inner_text("#outcomes pre")


def test_the_library_shows_which_lemma_uses_which(run, show):
    lemmas = read(run / "library.json")
    for lemma in lemmas:
        lemma["rules"] = []
    twice = {"name": "twice", "statement": "[('A : prop) -> 'A -> (and 'A 'A)]"}
    lemmas.insert(1, lemmas[0] | twice | {"rules": [lemmas[0]["name"], "and_i"]})
    (run / "library.json").write_text(json.dumps(lemmas))
    write_report([run], run / "report.html")
    page = show(run / "report.html")
    assert page.locator(".lemmas .when").all_inner_texts() == [str(e["iteration"]) for e in lemmas]
    page.locator(".lemmas button").nth(1).click()
    assert page.locator(".arcs path").count() == 1
    assert page.get_attribute(".arcs path.uses", "data-used") == "0"
    assert lemmas[1]["statement"] in page.inner_text(".graph .proof")


def test_goals_have_their_lemmas_or_where_they_are_stuck(tmp_path, show):
    run = shutil.copytree(ROOT / "tests" / "fixtures" / "run-v3", tmp_path / "run")
    goals, lemma = read(run / "goals.json"), read(run / "library.json")[0]
    goals[0]["proof"]["rules"] = [lemma["name"]]
    (run / "goals.json").write_text(json.dumps(goals))
    write_report([run], run / "report.html")
    page = show(run / "report.html")
    assert page.locator("#goals b").all_inner_texts() == ["proved", "refuted", "open"]
    proved, _, stuck = page.locator("#goals .below").all_inner_texts()
    assert notation("nat-add", lemma["statement"]) in proved
    assert notation("nat-add", goals[2]["stuck"][0]) in stuck
    page.locator("#goals tr").nth(2).locator("summary").click()
    assert goals[1]["counterexample"] in page.inner_text("#goals")


def test_users_text_stays_text(tmp_path, show):
    source = "</script><b> : prop. <i> : prop. <ax> : [<i> -> </script><b>]."
    (tmp_path / "<b>&.p").write_text(source)
    (tmp_path / "<u>.txt").write_text(f"{MARKUP}. [<i> -> </script><b>]")
    run, files = tmp_path / "<i>run", [f"theory.path={tmp_path}/<b>&.p"]
    bootstrap(
        run, *files, f"fixed_statements_path={tmp_path}/<u>.txt", "agent=mcts", "job.report=true"
    )
    page = show(run / "report.html")
    page.click("#outcomes summary")
    assert MARKUP in page.inner_text("#outcomes pre") and MARKUP in page.inner_text("#sets")
    assert "</script><b>" in page.inner_text("#outcomes .math")
    assert page.inner_text("h1") == "<i>run" and "<b>&" in page.inner_text("#summary")
    assert page.locator("img").count() == 0


def test_several_runs_side_by_side_on_a_phone(run, tmp_path, show):
    for name, old, new in (("again", "seed: 0", "seed: 1"), ("other", "lr: 0.002", "lr: 0.5")):
        config = shutil.copytree(run, tmp_path / name) / ".hydra" / "config.yaml"
        config.write_text(config.read_text().replace(old, new))
    metrics = tmp_path / "again" / "metrics.jsonl"
    metrics.write_text(re.sub(r'"train":[\d.]+', '"train":99', metrics.read_text()))
    assert lemmata("report", "run", "again", "other", cwd=tmp_path).stdout == "report.html\n"
    page = show(tmp_path / "report.html")
    assert page.locator("#differences code").all_inner_texts() == ["seed", "agent.policy.lr"]
    banded = page.locator("figure:has(svg [id*=PolyCollection])")
    assert banded.locator("figcaption").all_inner_texts() == ["Seconds per stage: train"]
    assert banded.locator(".legend span").all_inner_texts() == ["run (2 seeds)", "other"]
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_run_killed_before_its_first_iteration_ended(run, show):
    for pattern in ("metrics.jsonl", "outcomes_*", "library.*"):
        for path in run.glob(pattern):
            path.unlink()
    write_report([run], run / "report.html")
    assert "No iteration has ended yet" in show(run / "report.html").inner_text("#curves")


def test_a_large_run_says_what_it_left_out(run, show):
    row = next(o for o in read(run / "outcomes_0.json") if o["proof"])
    nests = itertools.product(["(not ", "(or 'a "], repeat=15)
    rows = [row | {"problem": f"[('a : prop) -> {''.join(each)}'a{')' * 15}]"} for each in nests]
    (run / "outcomes_1.json").write_text(json.dumps(rows))
    write_report([run], run / "report.html")
    assert f"{len(rows) - MAX_THEOREMS:,} theorems" in show(run / "report.html").inner_text(
        "#left-out"
    )


def test_a_folder_that_is_no_run(tmp_path):
    refused = lemmata("report", tmp_path)
    assert refused.returncode == 2 and "is no Lemmata run" in refused.stderr
    assert not list(tmp_path.iterdir())


def test_ordinary_notation():
    commutes = "[('a : nat) -> ('b : nat) -> (= (+ 'a 'b) (+ 'b 'a))]"
    nested = "(iff [('A : prop) -> 'A] (not [false -> false]))"
    swaps = "[('A : prop) -> (and 'A false) -> (or (and false 'A) 'A)]"
    assert notation("nat-mul", commutes) == "∀ a b, a + b = b + a"
    assert notation("propositional-logic", nested) == "(∀ A, A) iff not(false → false)"
    assert notation("propositional-logic", swaps) == "∀ A, (A and false) → ((false and A) or A)"
