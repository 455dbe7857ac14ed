"""`python -m gram.tools.cli` is `gram`."""

import sys

from gram.tools.cli.main import main

sys.exit(main())
