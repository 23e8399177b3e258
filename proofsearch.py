"""The same as `lemmata prove`."""

import sys

from lemmata.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["prove", *sys.argv[1:]]))
