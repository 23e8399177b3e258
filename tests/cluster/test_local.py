import dataclasses
import json
import threading
import time

import psutil
import pytest

from lemmata import Theory, prove
from lemmata.cluster.local import LocalPool
from lemmata.cluster.task import Task, make_tasks, rechecked
from lemmata.prover.results import SearchResult
from lemmata.prover.settings import SearchSettings

THEORY = Theory.load("nat-add")
TRUE, FALSE = "[('a : nat) -> (= (+ z 'a) 'a)]", "(= z (s z))"


def tasks(statements, **settings):
    return make_tasks(THEORY, statements, SearchSettings(**settings), None, size=1)


def workers():
    children = psutil.Process().children()
    return [child for child in children if "lemmata.cluster.process" in child.cmdline()]


def test_tasks_and_results_survive_json():
    [task] = tasks([TRUE])
    assert Task.from_json(json.loads(json.dumps(task.to_json()))) == task
    [result] = task.run(None)
    assert result.lessons
    assert SearchResult.from_json(json.loads(json.dumps(result.to_json()))) == result


def test_results_come_in_order_and_no_worker_is_left():
    statements = [FALSE, TRUE, TRUE, FALSE, TRUE]
    with LocalPool(2) as pool:
        results = [result for [result] in pool.run(tasks(statements, expansions=3000), None)]
        assert len(workers()) == 2
    assert [result.statement for result in results] == statements
    assert [bool(result.found) for result in results] == [each == TRUE for each in statements]
    assert workers() == []


def test_a_dead_worker_costs_only_its_task():
    def kill_when_searching():
        while not (busy := [each for each in workers() if each.cpu_times().user > 0.6]):
            time.sleep(0.05)
        busy[0].kill()

    killer = threading.Thread(target=kill_when_searching, daemon=True)
    killer.start()
    with LocalPool(1) as pool:
        [lost], [later] = pool.run(tasks([FALSE, TRUE], expansions=10**9, timeout=30), None)
    assert (lost.status, later.status) == ("error", "proved")
    assert "died" in lost.error


def test_a_deadline_cuts_running_tasks_and_drops_the_rest():
    with LocalPool(1) as pool:
        returned = pool.run(tasks([FALSE, TRUE], expansions=10**9), None, time.monotonic() + 0.5)
        assert [result.status for [result] in returned] == ["timeout"]


@pytest.mark.parametrize("forgery", ["script", "statement", "hindsight", "verdict"])
def test_a_forged_result_is_an_error(forgery):
    honest = prove(THEORY, TRUE)
    false_proof = dataclasses.replace(honest.found, statement=FALSE)
    changes = {
        "script": {"statement": FALSE, "found": false_proof},
        "statement": {"statement": FALSE},
        "hindsight": {"hindsight": [false_proof]},
        "verdict": {"found": None},
    }
    assert rechecked(THEORY, honest) == honest
    refused = rechecked(THEORY, dataclasses.replace(honest, **changes[forgery]))
    assert (refused.status, refused.proofs(), refused.lessons) == ("error", [], [])
