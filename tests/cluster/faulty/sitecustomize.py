"""Put on a worker's PYTHONPATH, this gives it the faults that its environment names."""

import os
import signal

if "FATAL_STATEMENT" in os.environ:
    from lemmata.cluster import task

    def search(theory, statements, *rest, search=task.search):
        if os.environ["FATAL_STATEMENT"] in statements:
            os.kill(os.getpid(), signal.SIGSEGV)
        return search(theory, statements, *rest)

    task.search = search

if "OTHER_VERSION" in os.environ:
    from lemmata.cluster import broker

    broker.QUEUE = broker.VERSION = os.environ["OTHER_VERSION"]
