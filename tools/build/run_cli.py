"""Does in a checkout what the `gram` script of an installed wheel does."""

import sys

sys.argv[0] = "gram"
try:
    from gram.tools.cli.main import main

    sys.exit(main())
except ImportError as error:
    if error.name != "gram._native":
        raise
    sys.exit(2)  # the build has said why it failed
