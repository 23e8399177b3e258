"""`solve` on workers: real ones, and a scripted one that misbehaves."""

import json
import signal
from contextlib import closing

import msgspec
import pytest
from conftest import ROOT
from servers import Cluster, Teacher
from test_delivery import Scripted

from lemmata import Theory
from lemmata._peano import check_file
from lemmata.aim.solve import Terms
from lemmata.cluster.courier import Courier
from lemmata.cluster.spread import Spread
from lemmata.cluster.transport import Answered, Lost

NAT = """data nat { z. s nat. }
function add : [nat -> nat -> nat] { (add z 'b) = 'b. (add (s 'a) 'b) = (s (add 'a 'b)). }
"""
EASY = NAT + "theorem zero : (= (add 'a z) 'a) { } theorem wrong : (= (add 'a 'a) 'a) { }"
# Its function never ends, so neither a test nor a proof settles it.
ENDLESS = """
data nat { z. s nat. }
assumed function up : [nat -> nat] { (up 'a) = (up (s 'a)). }
theorem open : (= (up z) z) { }"""


def spread(tmp_path, behave):
    (tmp_path / "easy.p").write_text(EASY)
    theory = Theory.load(tmp_path / "easy.p")
    worker = Scripted(lambda attempt, task: behave(attempt, msgspec.to_builtins(task.run(None))))
    with closing(Courier(worker, print)) as courier:
        [solved] = Spread(courier, ["easy.p"], lambda _: (theory, theory.goals), Terms()).results()
    return solved


def answer(attempt, reply):
    return [Answered(attempt, msgspec.json.encode(reply))]


def test_a_file_is_sent_again_but_not_for_ever(tmp_path):
    losses = [True, True]

    def flaky(attempt, reply):
        return [Lost(attempt, "died", losses.pop())] if losses else answer(attempt, reply)

    assert [each.status for each in spread(tmp_path, flaky).solutions] == ["proved", "refuted"]
    [row] = spread(tmp_path, lambda attempt, _: [Lost(attempt, "died", True)]).solutions
    assert row.status == "error" and "3 times" in row.error


@pytest.mark.parametrize(
    ("forge", "complaint"),
    [
        (lambda reply: reply["lemmas"][-1].update(script=["simplify."]), "does not check"),
        (lambda reply: reply["lemmas"][-1].update(script=[]), "does not check"),
        (lambda reply: reply["lemmas"][-1].update(name="x : (= z (s z)). y"), "illegal"),
        (lambda reply: reply["lemmas"][-1]["script"].append("} x : (= z (s z)). {"), "not check"),
        (lambda reply: reply["results"][1].update(stop="proved"), "no proof of wrong"),
        (lambda reply: reply["results"][0].update(stop="refuted"), "no counterexample"),
        (lambda reply: reply["results"].pop(), "other statements"),
        (lambda reply: reply.update(lemmas=7), "malformed"),
    ],
)
def test_no_verdict_is_taken_on_trust(tmp_path, monkeypatch, forge, complaint):
    def forger(attempt, reply):
        forge(reply)
        return answer(attempt, reply)

    monkeypatch.setattr("lemmata.cluster.solving._ENDLESS", 5)
    solved = spread(tmp_path, forger)
    assert solved.text is None and complaint in solved.solutions[0].error


@pytest.mark.slow
def test_files_and_goals_go_to_celery_and_outlive_a_worker(tmp_path):
    for name, text in {"easy.p": EASY, "endless.p": ENDLESS, "bad.p": "data"}.items():
        (tmp_path / name).write_text(text)
    easy, endless, bad = (tmp_path / f"{name}.p" for name in ("easy", "endless", "bad"))

    def rows(said):
        return [json.loads(line) for line in said.splitlines() if line.startswith("{")]

    with closing(Cluster(tmp_path)) as cluster:
        cluster.redis()
        worker, script = cluster.worker(), ROOT / "examples" / "problems" / "flatten.smt2"
        command = ["solve", endless, script, bad, "--json", "--timeout=2"]
        solver = cluster.start(*command, "--output", tmp_path / "out", kind=Teacher)
        worker.wait_for("began attempt")
        worker.pool()[0].kill()
        assert [row["status"] for row in rows(solver.finish())] == ["timeout", "proved", "error"]
        assert "endless.p again" in solver.output() and rows(solver.output())[1]["lemmas"]
        [written] = (tmp_path / "out").rglob("flatten.p")
        assert check_file(written)[0][-1] == ("goal", None)

        small = ["agent=mcts", "n_conjectures=4", "sources.model=false", "job.report=false"]
        assert "Proved 1 of 2 goals" in cluster.teacher(f"goals={easy}", *small).finish()

        solver = cluster.start("solve", easy, endless, "--json", kind=Teacher)
        solver.wait_for("refuted")
        solver.send_signal(signal.SIGINT)
        assert solver.wait(20) == 130 and "proved 1 of 2" in solver.output()
