"""The `lemmata` command in a process of its own, forked from one that has imported torch.

That import is most of the time of a tiny run. `finished_run` starts cold, as a user's does.
"""

import multiprocessing
import os
import pkgutil
import signal
import subprocess
import sys
from pathlib import Path

from lemmata.cli.main import main

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    ["torch._dynamo", "lemmata.agent.training", "lemmata.cli.bootstrap", "lemmata.cli.hydra_job"]
)


class Forked:
    """As much of `Popen` as the tests use. The process leads a group of its own."""

    def __init__(self, arguments, stdout, stderr, cwd=None, env=None, killed_after=None):
        """With `killed_after=(owner, name, n)` it dies at that function's n-th return."""
        stdout.touch(), stderr.touch()
        self.args = [*map(str, arguments)]
        place = (stdout, stderr, cwd or Path.cwd(), dict(env or os.environ))
        self._process = _CONTEXT.Process(target=_run, args=(self.args, *place, killed_after))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            self._process.kill()
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run(arguments, stdout, stderr, cwd, environment, killed_after):
    os.setpgid(0, 0)
    os.chdir(cwd)
    os.environ.clear(), os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    for number, path in enumerate((stdout, stderr), 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    if killed_after:
        _die_after(*killed_after)
    sys.exit(main(arguments))


def _die_after(owner, name, calls):
    owner = pkgutil.resolve_name(owner)
    original = getattr(owner, name)

    def fatal(*arguments, **options):
        nonlocal calls
        result, calls = original(*arguments, **options), calls - 1
        return result if calls else os.kill(os.getpid(), signal.SIGKILL)

    setattr(owner, name, fatal)
