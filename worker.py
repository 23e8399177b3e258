"""The same as `lemmata worker`. `celery -A worker.app worker` finds its app here."""

import sys

from lemmata.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["worker", *sys.argv[1:]]))
else:
    from lemmata.cluster.remote.celery_app import app as app
