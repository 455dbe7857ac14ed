"""A sandbox whose lexers are a few lines of Python, for tests of what is done with a difference."""

import re

from gram.conformance.execute.lexers import Failure


class ToySandbox:
    """Both sides give a token for each word, or for each string in double quotes.

    `faults` has a regex for each way to go wrong: the candidate gets a token's `value` or `column` wrong if the
    token holds a match, and it can `reject`, `crash` or fail a `check` if the source does.
    """

    timeout = 1.0

    def __init__(self, **faults):
        self.faults = faults
        self.runs = 0

    def run(self, trial):
        self.runs += 1
        source = trial.source
        found = list(re.finditer(rb'(?s)"(?:\\.|[^"\\])*"|[^ "]+|"', source))
        reference = [("WORD", it.start(), len(it[0]), 1, 0, 0, 0, None) for it in found], []
        for kind, outcome in (("crash", "crash"), ("check", "check"), ("reject", "rejected")):
            if hit := self._search(kind, source):
                return reference, Failure(outcome, hit.lastgroup or "x")
        wrong = [(bool(self._search("column", it[0])), bool(self._search("value", it[0]))) for it in found]
        tokens = [
            (*it[:4], int(column), 0, int(value), None) for it, (column, value) in zip(reference[0], wrong, strict=True)
        ]
        return reference, (tokens, [])

    def _search(self, kind, text):
        return re.search(self.faults[kind].encode(), text) if self.faults.get(kind) else None

    def replace_child(self):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass
