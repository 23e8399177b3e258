"""Simulated workers: one process that takes tasks from the real queue, and answers each late.

An answer is real: the uniform policy's, within a few expansions, with its proofs, hindsight and
lessons. It is held back for as long as a worker of the given speed would take, where a search that
failed is charged its whole budget. Answers are remembered, so a run that is repeated costs the
simulation next to no processor time.
"""

import dataclasses
import heapq
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import msgspec

from lemmata.cluster.remote import broker
from lemmata.cluster.remote.address import Address
from lemmata.cluster.remote.redis_app import RedisApp
from lemmata.cluster.sampling import SampleTask
from lemmata.cluster.task import Task
from lemmata.cluster.transport import Began

REAL_EXPANSIONS = 60
# By the rates of docs/performance.md, a sample takes the network as long as this many expansions.
_SAMPLE_COST = 2
_RENEWAL_SECONDS, _PAUSE_SECONDS = 0.5, 0.01


class _Search(NamedTuple):
    result: bytes
    # None if it ran out of expansions.
    expansions: int | None


@dataclass
class Answers:
    searches: dict[str, _Search] = field(default_factory=dict)
    samples: dict[int, bytes] = field(default_factory=dict)

    def to(self, message: bytes) -> tuple[dict[str, Any], float]:
        """The reply's fields, and its cost in expansions."""
        if "type" in msgspec.json.decode(message, type=dict[str, msgspec.Raw]):
            return self._sample(msgspec.json.decode(message, type=SampleTask))
        return self._search(msgspec.json.decode(message, type=Task))

    def _sample(self, task: SampleTask) -> tuple[dict[str, Any], float]:
        if task.seed not in self.samples:
            self.samples[task.seed] = msgspec.json.encode(task.run(None))
        reply = msgspec.json.decode(self.samples[task.seed])
        return reply, _SAMPLE_COST * len(reply["samples"])

    def _search(self, task: Task) -> tuple[dict[str, Any], float]:
        context = f"{task.settings.seed} {[number for number, *_ in task.lemmas]}"
        if new := [each for each in task.statements if f"{context} {each}" not in self.searches]:
            brief = dataclasses.replace(task.settings, expansions=REAL_EXPANSIONS)
            for result in msgspec.structs.replace(task, statements=new, settings=brief).run(None):
                spent = None if result.stop == "out_of_expansions" else result.expansions
                known = _Search(msgspec.json.encode(result), spent)
                self.searches[f"{context} {result.statement}"] = known
        searches = [self.searches[f"{context} {each}"] for each in task.statements]
        costs = (
            task.settings.expansions if e.expansions is None else e.expansions for e in searches
        )
        return {"results": [msgspec.Raw(each.result) for each in searches]}, sum(costs)


class _Running(NamedTuple):
    end: float
    worker: str
    attempt: str
    key: str
    reply: bytes


class Simulation:
    def __init__(self, workers: int, rate: float, answers: Answers) -> None:
        """Each worker has one process, which makes `rate` expansions a second."""
        self._names = [f"simulated{number}" for number in range(workers)]
        self._idle, self._rate, self._answers = list(self._names), rate, answers
        self._running: list[_Running] = []
        self._client = Address.from_environment().connect()
        self._channel = cast(Any, RedisApp().connection_for_read()).default_channel
        self._next_renewal = 0.0
        self._renew()

    def step(self) -> None:
        if time.time() >= self._next_renewal:
            self._renew()
        while self._running and self._running[0].end <= time.time():
            done = heapq.heappop(self._running)
            broker.append(self._client, done.key, done.attempt.encode() + b" " + done.reply)
            self._idle.append(done.worker)
        if self._idle and (message := self._channel.basic_get(broker.QUEUE, no_ack=True)):
            (run, attempt, _), *_ = message.payload
            self._begin(broker.Keys(run), attempt)
        else:
            time.sleep(_PAUSE_SECONDS)

    def _begin(self, keys: broker.Keys, attempt: str) -> None:
        if (message := cast(bytes | None, self._client.getdel(keys.task(attempt)))) is None:
            return
        began = Began(attempt, self._idle.pop(), time.time())
        broker.append(self._client, keys.answers, broker.BEGAN + b" " + msgspec.json.encode(began))
        fields, expansions = self._answers.to(message)
        seconds = expansions / self._rate
        reply = msgspec.json.encode(fields | {"seconds": seconds})
        running = _Running(began.moment + seconds, began.worker, attempt, keys.answers, reply)
        heapq.heappush(self._running, running)

    def _renew(self) -> None:
        held = {each.worker: [each.attempt] for each in self._running}
        presences = {
            broker.presence_key(name): broker.Presence(broker.VERSION, 1, held.get(name, []))
            for name in self._names
        }
        self._client.mset({key: msgspec.json.encode(each) for key, each in presences.items()})
        self._client.sadd(broker.WORKERS, *self._names)
        self._next_renewal = time.time() + _RENEWAL_SECONDS
