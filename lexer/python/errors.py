"""The error behind exit status 2."""


class GramError(Exception):
    """A bad call or a broken tool. The message names the cause, and is shown with no traceback."""
