"""The same as `lemmata bootstrap`."""

import sys

from lemmata.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["bootstrap", *sys.argv[1:]]))
