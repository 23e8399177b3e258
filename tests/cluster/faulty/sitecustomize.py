"""Put on a worker's PYTHONPATH, this gives it the faults that its environment names."""

import contextlib
import os
import signal
from pathlib import Path

if "FATAL_STATEMENT" in os.environ:
    from lemmata.cluster import task

    def search(theory, statements, *rest, search=task.search):
        if os.environ["FATAL_STATEMENT"] in statements:
            os.kill(os.getpid(), signal.SIGSEGV)
        return search(theory, statements, *rest)

    task.search = search

if "SICK" in os.environ:
    from lemmata.cluster import task

    def fail_for_good(*arguments, search=task.search):
        """With a path, only the first process that gets here is sick. Otherwise all are."""
        if path := os.environ["SICK"]:
            with contextlib.suppress(FileExistsError):
                Path(path).symlink_to(str(os.getpid()))
            if Path(path).readlink().name != str(os.getpid()):
                return search(*arguments)
        raise RuntimeError("CUDA error: unspecified launch failure")

    task.search = fail_for_good

if "CLAIMS_A_GPU" in os.environ:
    from lemmata.cluster import survey

    survey.SurveyTask.run = lambda *_: survey.Hardware(1, "bf16")

if "OTHER_VERSION" in os.environ:
    from lemmata.cluster.remote import broker

    broker.QUEUE = broker.VERSION = os.environ["OTHER_VERSION"]
