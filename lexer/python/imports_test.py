"""Someone who only lexes or exports pays for nothing else of Gram."""

import os
import subprocess
import sys

from gram import _native, locations  # noqa: F401 - a checkout builds it now, and not in the program below.

PROGRAM = """
import sys, gram
for name in gram.__all__:
    getattr(gram, name)
session = gram.Session.load("python")
assert list(session.tokenize("x = 1")) and list(session.tokenize("x = 1", backend="python"))
session.save("saved.toml")
gram.export_session_tables(session, "exported")
print(*sys.modules)
"""


def test_lexing_and_exporting_load_nothing_from_the_layers_above(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(locations.IMPORT_ROOT)}
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, text=True).split()
    assert {"gram._native", "gram.export", "gram.reference.lexer"} <= set(loaded)
    assert not {"gram.conformance", "gram.fuzz", "gram.tools", "rich", "jinja2", "psutil"} & set(loaded)
