import sys

from lemmata.cli.main import main

sys.exit(main())
