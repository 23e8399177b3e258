"""Checking whole proofs on a pool of warm Lean processes."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal, NamedTuple, Self

from lemmata._peano import InputError
from lemmata.cluster.cores import count_cores
from lemmata.envs.backend import ProverLost, Rejected
from lemmata.envs.lean.client import LeanClient, allowed_axioms
from lemmata.envs.lean.toolchain import toolchain
from lemmata.envs.problem import Problem
from lemmata.envs.process import Crashed
from lemmata.envs.provers import StrPath, project_folder
from lemmata.envs.settings import (
    DEFAULT_MEMORY_MB,
    DEFAULT_OPEN_TIMEOUT,
    DEFAULT_TIMEOUT,
    require_count,
    require_seconds,
)
from lemmata.envs.stable import Stable
from lemmata.envs.texts import axiom_names, text_flaw
from lemmata.rl import sandbox as sandboxes
from lemmata.rl.answers import readings
from lemmata.rl.lean_problem import LeanProblem

Status = Literal["valid", "invalid", "timeout", "error"]

_log = logging.getLogger(__name__)
# A process can import only once. Spares keep a set with mixed imports from restarting them.
_SPARE_PROCESSES = 3
# So that one slow proof does not leave the other processes idle.
_QUEUED_PER_JOB = 256


class Verdict(NamedTuple):
    """`error` is a failure of the verifier or of the problem, and says nothing of the proof."""

    status: Status
    error: str | None
    seconds: float

    @property
    def valid(self) -> bool:
        return self.status == "valid"

    @property
    def reward(self) -> float | None:
        return None if self.status == "error" else float(self.valid)

    def __bool__(self) -> bool:
        return self.valid


class Verifier:
    """A proof is valid if the kernel accepts it for the posed statement, with allowed axioms.

    `timeout` and `memory_mb` bound one proof, and `open_timeout` the loading of a header.
    `sandbox` is required if True, and by default used where bubblewrap works.
    """

    def __init__(
        self,
        *,
        jobs: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        project: StrPath | None = None,
        axioms: Sequence[str] = (),
        memory_mb: int = DEFAULT_MEMORY_MB,
        open_timeout: float = DEFAULT_OPEN_TIMEOUT,
        sandbox: bool | None = None,
    ) -> None:
        self._jobs = count_cores() if jobs is None else jobs
        require_count("jobs", self._jobs)
        require_count("memory_mb", memory_mb)
        require_seconds("timeout", timeout)
        require_seconds("open_timeout", open_timeout)
        self._timeout, self._open_timeout = timeout, open_timeout
        self._axioms = allowed_axioms(axiom_names(axioms))
        self._project = None if project is None else project_folder("lean", project)
        tools = toolchain(self._project)
        obstacle = None if sandbox is False else sandboxes.why_unavailable(tools, self._project)
        if obstacle and sandbox:
            raise InputError(f"a sandbox is required, but {obstacle}")
        if obstacle:
            _log.warning("warning: Lean runs without a sandbox, because %s", obstacle)
        self.is_sandboxed = sandbox is not False and not obstacle
        launcher = sandboxes.launch_confined if self.is_sandboxed else sandboxes.launch_bare
        size = self._jobs + _SPARE_PROCESSES
        self._stable = Stable(lambda _: LeanClient(memory_mb, launcher), size, size)
        self._threads = ThreadPoolExecutor(self._jobs, thread_name_prefix="lemmata-verify")
        self._is_closed = False

    def verify(self, problem: LeanProblem, answer: str) -> Verdict:
        """`answer` may be a model's whole reply."""
        return self._submit(problem, _text(answer)).result()

    async def verify_async(self, problem: LeanProblem, answer: str) -> Verdict:
        return await asyncio.wrap_future(self._submit(problem, _text(answer)))

    def verify_many(self, pairs: Iterable[tuple[LeanProblem, str]]) -> Iterator[Verdict]:
        """In parallel, and yielded in order."""
        return self._in_order((problem, _text(answer)) for problem, answer in pairs)

    def ill_posed(self, problems: Sequence[LeanProblem]) -> list[tuple[LeanProblem, str]]:
        """Those whose header or statement does not elaborate, each with the reason."""
        verdicts = self._in_order((problem, None) for problem in problems)
        return [(p, v.error or "") for p, v in zip(problems, verdicts, strict=True) if not v.valid]

    def usable(self, problems: Sequence[LeanProblem]) -> list[LeanProblem]:
        """Those that elaborate. The others are counted and named in a warning."""
        failures = self.ill_posed(problems)
        if not failures:
            return list(problems)
        by_reason: dict[str, list[str]] = {}
        for problem, reason in failures:
            by_reason.setdefault(reason.partition("\n")[0], []).append(problem.name)
        lines = [f"{len(failures)} of {len(problems)} statements do not elaborate:"]
        lines += [f"  {', '.join(names)}: {reason}" for reason, names in by_reason.items()]
        if len(failures) == len(problems):
            raise InputError("\n".join(lines))
        _log.warning("warning: %s", "\n".join(lines))
        left_out = {problem for problem, _ in failures}
        return [problem for problem in problems if problem not in left_out]

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._stable.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _submit(self, problem: LeanProblem, answer: str | None) -> Future[Verdict]:
        if self._is_closed:
            raise InputError("the verifier is closed")
        if not isinstance(problem, LeanProblem):
            raise InputError(f"expected a LeanProblem, not {problem!r}")
        return self._threads.submit(self._judge, problem, answer)

    def _in_order(self, pairs: Iterable[tuple[LeanProblem, str | None]]) -> Iterator[Verdict]:
        pending: deque[Future[Verdict]] = deque()
        for pair in pairs:
            pending.append(self._submit(*pair))
            if len(pending) > _QUEUED_PER_JOB * self._jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _judge(self, problem: LeanProblem, answer: str | None) -> Verdict:
        """Without an answer, only the statement is checked."""
        started, ticket = time.monotonic(), object()
        try:
            header, statement = problem.parts()
            posed = Problem("lean", statement, source=header, project=self._project)
            client, _ = self._stable.claim(ticket, posed)
            try:
                status, error = self._attempt(client, posed, answer)
            except ProverLost:
                # It may have been worn by earlier proofs, or killed. A new one decides.
                status, error = self._attempt(client, posed, answer, is_fresh=True)
        except (InputError, Rejected) as failure:
            status, error = "error", f"the problem does not elaborate: {failure}"
        except (ProverLost, OSError) as failure:
            status, error = "error", str(failure)
        finally:
            self._stable.release(ticket)
        return Verdict(status, error, time.monotonic() - started)

    def _attempt(
        self, client: LeanClient, posed: Problem, answer: str | None, is_fresh: bool = False
    ) -> tuple[Status, str | None]:
        if self._is_closed:
            return "error", "the verifier is closed"
        request = client.pose(posed, self._open_timeout) | {"axioms": self._axioms}
        if answer is None:
            return "valid", None
        try:
            texts = readings(answer, posed.statement or "")
            if flaw := text_flaw("".join(each.text for each in texts)):
                return "invalid", f"the proof {flaw}"
            client.ask(type(None), self._timeout, "verify", readings=texts, **request)
        except (Rejected, ProverLost) as error:
            if error.timed_out:
                return "timeout", str(error)
            # A proof that brings down a new Lean is at fault, or crashing would beat failing.
            if isinstance(error, Rejected) or (is_fresh and isinstance(error, Crashed)):
                return "invalid", str(error)
            raise
        return "valid", None


def _text(answer: object) -> str:
    """A client gives None for a missing reply, which must not pass as a check of the statement."""
    if not isinstance(answer, str | None):
        raise InputError(f"an answer must be a text, not {answer!r}")
    return answer or ""
