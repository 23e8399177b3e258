"""The same as `lemmata hindsight`."""

import sys

from lemmata.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["hindsight", *sys.argv[1:]]))
