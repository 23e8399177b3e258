"""The same as `lemmata conjecture`."""

import sys

from lemmata.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["conjecture", *sys.argv[1:]]))
