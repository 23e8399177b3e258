"""Delivery over local processes, and over a scripted worker that misbehaves."""

import dataclasses
import json
import math
import os
import threading
import time
from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import msgspec
import psutil
import pytest
from conftest import wait_until
from servers import FAULTY

from lemmata import InputError, Theory
from lemmata.cluster.courier import Courier
from lemmata.cluster.delivery import Delivery
from lemmata.cluster.health import Health
from lemmata.cluster.journal import Journal
from lemmata.cluster.local import LocalTransport
from lemmata.cluster.meter import Meter
from lemmata.cluster.sampling import SampleReply, read_samples
from lemmata.cluster.survey import Hardware, survey
from lemmata.cluster.task import Reply, make_tasks
from lemmata.cluster.transport import Answered, Began, Lost
from lemmata.prover.results import Lesson, SolvedState, proofs_of
from lemmata.prover.settings import SearchSettings

THEORY = Theory.load("nat-add")
TRUE, FALSE = "[('a : nat) -> (= (+ z 'a) 'a)]", "(= z (s z))"


def deliver(transport, statements, size=1, options=None, **settings):
    tasks = make_tasks(THEORY, statements, SearchSettings(**settings), None, size)
    with closing(Courier(transport, print)) as courier:
        delivery = Delivery(courier, THEORY, None, tasks, **options or {})
        return [result for results in delivery for result in results]


def workers():
    children = [child for child in psutil.Process().children() if child.status() != "zombie"]
    return [child for child in children if "lemmata.cluster.process" in child.cmdline()]


class Scripted(LocalTransport):
    """`behave` takes an attempt and its task to the events that follow."""

    def __init__(self, behave):
        super().__init__(0)
        self.behave, self.events, self.sent = behave, [], []

    def make_room(self, wanted, is_urgent):
        return wanted

    def send(self, attempts):
        for attempt in attempts:
            self.sent.append(getattr(attempt.task, "statements", None))
            self.events += self.behave(attempt.name, attempt.task)

    def poll(self):
        return [self.events.pop(0)] if self.events else []


def honest(attempt, task):
    return [Answered(attempt, msgspec.json.encode(Reply(task.run(None))))]


def test_results_come_in_order_and_no_worker_is_left():
    statements = [FALSE, TRUE, TRUE, FALSE, TRUE]
    results = deliver(LocalTransport(2), statements, expansions=3000)
    assert [result.statement for result in results] == statements
    assert [bool(result.found) for result in results] == [each == TRUE for each in statements]
    assert workers() == []


def test_the_task_of_a_dead_local_worker_is_sent_again(capsys):
    killer = threading.Thread(target=lambda: wait_until(workers)[0].kill())
    killer.start()
    results = deliver(LocalTransport(1), [FALSE, TRUE], expansions=20_000)
    killer.join()
    assert [result.status for result in results] == ["unknown", "proved"]
    assert "again: its worker died" in capsys.readouterr().out


def test_a_local_process_that_has_failed_is_replaced(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(FAULTY.partition(os.pathsep)[0])
    monkeypatch.setenv("SICK", str(tmp_path / "first"))
    assert [each.status for each in deliver(LocalTransport(1), [TRUE] * 3)] == ["proved"] * 3
    assert capsys.readouterr().out.count("again: RuntimeError: CUDA error") == 1


class Hospital(Scripted):
    """Its sick worker is always idle, so it takes whatever is not meant for another."""

    def __init__(self):
        super().__init__(None)
        self.names = ["sick", "sound"]

    def workers(self):
        return dict.fromkeys(self.names, 1)

    def make_room(self, wanted, is_urgent):
        return int(not self.events)

    def send(self, attempts):
        for attempt in attempts:
            worker = attempt.worker or self.names[0]
            fails = worker == "sick" or FALSE in attempt.task.statements
            ending = [Lost(attempt.name, "boom", True)] if fails else honest(*attempt[:2])
            self.sent.append(worker)
            self.events += [Began(attempt.name, worker, time.monotonic()), *ending]

    def dismiss(self, worker):
        self.names.remove(worker)


def test_retries_go_elsewhere_and_only_a_worker_that_fails_alone_is_dismissed():
    transport = Hospital()
    results = deliver(transport, [FALSE] * 4 + [TRUE] * 5)
    assert [each.status for each in results] == ["error"] * 4 + ["proved"] * 5
    assert transport.sent[4 * 3 :] == ["sick", "sound"] * 3 + ["sound"] * 2


def test_a_retry_goes_to_a_worker_that_has_done_a_task_if_there_is_one():
    health, workers = Health(), [*map(str, range(50))]
    health.note_success("7", Counter())
    assert {health.elsewhere(workers, Counter(["0"])) for _ in range(9)} == {"7"}


def test_workers_that_join_during_the_survey_are_asked_too():
    class Launch(Scripted):
        def workers(self):
            return dict.fromkeys(["cpu", "gpu"][: len(self.sent)], 1)

        def send(self, attempts):
            for attempt in attempts:
                self.sent.append(attempt.worker)
                reply = msgspec.json.encode(Hardware(gpus=int(attempt.worker == "gpu")))
                self.events += [Began(attempt.name, "", 0), Answered(attempt.name, reply)]

    with closing(Courier(Launch(None), print)) as courier:
        assert [each.gpus for each in survey(courier, math.inf)] == [0, 0, 1]


def test_busy_counts_a_long_task_in_each_reading_that_it_spans(monkeypatch):
    now = 0
    monkeypatch.setattr("lemmata.cluster.meter.time", SimpleNamespace(monotonic=lambda: now))
    meter = Meter()
    assert meter.read() is None
    meter.count(2), meter.begin("long", 0), meter.begin("lost", 0)
    now = 10
    meter.end("lost", 0)
    assert meter.read() == 0.5
    meter.count(4)
    now = 20
    meter.end("long", 14)
    assert meter.read() == 0.1


def test_a_deadline_cuts_running_tasks_and_drops_the_rest():
    options = {"deadline": time.monotonic() + 1}
    results = deliver(LocalTransport(1), [FALSE, TRUE], options=options, expansions=10**9)
    assert [result.status for result in results] == ["timeout"]


def test_only_the_statement_that_keeps_failing_is_an_error():
    def behave(attempt, task):
        return [Lost(attempt, "boom", True)] if FALSE in task.statements else honest(attempt, task)

    transport = Scripted(behave)
    results = deliver(transport, [TRUE, FALSE, TRUE], size=3)
    assert [result.status for result in results] == ["proved", "error", "proved"]
    assert transport.sent.count([FALSE]) == transport.sent.count([TRUE, FALSE, TRUE]) == 3


def test_losses_that_are_not_the_tasks_fault_are_not_counted():
    def behave(attempt, task):
        return (
            [Lost(attempt, "outage", False)] if len(transport.sent) < 9 else honest(attempt, task)
        )

    transport = Scripted(behave)
    assert [result.status for result in deliver(transport, [TRUE, TRUE], size=2)] == ["proved"] * 2


def test_the_first_answer_counts_even_if_it_is_late():
    def behave(attempt, task):
        if transport.sent.count(task.statements) > 1:
            return [Answered(attempt, b"rubbish")]
        return [Lost(attempt, "frozen", True), *honest(attempt, task)]

    transport = Scripted(behave)
    assert [result.status for result in deliver(transport, [TRUE, FALSE])] == ["proved", "unknown"]


def test_journalled_tasks_are_not_sent_again_and_a_torn_line_costs_only_itself(tmp_path):
    path, statements = tmp_path / "journal", [TRUE, FALSE]
    first = deliver(Scripted(honest), statements, options={"journal": Journal(path)})
    path.write_bytes(path.read_bytes()[:-20])
    for expected in ([[FALSE]], []):
        transport = Scripted(honest)
        again = deliver(transport, statements, options={"journal": Journal(path)})
        assert transport.sent == expected and again[0] == first[0]


def test_an_error_is_not_journalled(tmp_path):
    for behave, status in [
        (lambda attempt, _: [Answered(attempt, b"")], "error"),
        (honest, "proved"),
    ]:
        journal = Journal(tmp_path / "journal")
        [result] = deliver(Scripted(behave), [TRUE], options={"journal": journal})
        assert result.status == status


def forgeries():
    [task] = make_tasks(THEORY, [TRUE], SearchSettings(), None, 1)
    [true] = task.run(None)
    stolen = dataclasses.replace(true.found, statement=FALSE)
    claim = dataclasses.replace(true, statement=FALSE, found=stolen)
    failed = dataclasses.replace(claim, stop="exhausted", found=None)
    results = {
        "script": [claim],
        "other theorem": [dataclasses.replace(true, statement=FALSE)],
        "other statement": [true],
        "hindsight": [dataclasses.replace(failed, hindsight=[stolen])],
        "verdict": [dataclasses.replace(claim, found=None)],
        "too many": [failed, failed],
        "none": [],
        "no lines": [dataclasses.replace(claim, found=dataclasses.replace(stolen, script=[3]))],
        "negative": [dataclasses.replace(failed, expansions=-1)],
    }
    for script in (["axiom c : (= z (s z)).", "show (= z (s z)) by c."], ["} verify v {"], []):
        results[str(script)] = [
            dataclasses.replace(claim, found=dataclasses.replace(stolen, script=script))
        ]
    replies = {name: msgspec.json.encode(Reply(each)) for name, each in results.items()}
    deep = json.dumps(json.loads(replies["[]"])).replace('"script": []', '"script": %s')
    deep %= "[" * 10**5 + "]" * 10**5
    return replies | {"empty": b"", "binary": b"\x80\xff", "list": b"[]", "deep": deep.encode()}


@pytest.mark.parametrize("forgery", forgeries())
def test_a_forged_or_malformed_result_is_an_error(forgery):
    reply = forgeries()[forgery]
    [result] = deliver(Scripted(lambda attempt, _: [Answered(attempt, reply)]), [FALSE])
    assert (result.status, proofs_of(result), result.lessons) == ("error", [], [])


@pytest.mark.parametrize(
    "reply",
    [
        b"[]",
        *(SampleReply([text], ["open"]) for text in ("(s z)", "(= 'n 'n)")),
        SampleReply([TRUE], []),
    ],
)
def test_samples_that_are_no_tested_statements_are_refused(reply):
    with pytest.raises(InputError):
        read_samples(THEORY, reply if isinstance(reply, bytes) else msgspec.json.encode(reply))


def answered_with(change):
    def behave(attempt, task):
        return [Answered(attempt, msgspec.json.encode(Reply([change(task.run(None)[0])])))]

    # Small steps leave solved states to send, where one big step would close the statement.
    [result] = deliver(Scripted(behave), [TRUE], big_steps=False)
    return dataclasses.replace(result, seconds=0)


def test_lessons_are_read_off_checked_scripts_and_never_taken_as_sent(capsys):
    lie = Lesson(f"|- {FALSE}", "suffices +_z => (= z (s (+ z z)))", 1.0)
    stolen = SolvedState(FALSE, ["show (= z (s z)) by +_z."], 0)

    def forge(result):
        found = dataclasses.replace(result.found, lessons=[lie], rules=[], actions=[], depth=0)
        lessons, solved = [lie, *result.lessons], [stolen, *result.solved]
        return dataclasses.replace(result, found=found, lessons=lessons, solved=solved)

    honest = answered_with(lambda result: result)
    assert honest.found.lessons[0].state == f"|- {TRUE}" and "nat_ind" in honest.found.rules
    assert any(lesson.action for lesson in honest.lessons) and not capsys.readouterr().out
    assert answered_with(forge) == honest
    assert "a solved state whose proof does not check" in capsys.readouterr().out
