"""`python -m gram.cli` is `gram`."""

import sys

from gram.cli.main import main

sys.exit(main())
