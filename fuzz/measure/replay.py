"""Runs a corpus in a workshop's process, with coverage.py watching the reference from its first import."""

import json
import pickle
import sys
from pathlib import Path

from coverage import Coverage


def replay(folder: Path, html: str) -> None:
    coverage = Coverage(data_file=None, branch=True, config_file=False, source=[str(folder / "reference")])
    coverage.set_option("report:exclude_lines", [])
    coverage.set_option("report:partial_branches", [])
    with coverage.collect():
        from gram.conformance.execute.lexers import LoadedPair
        from gram.conformance.store.runner import all_give
        from gram.conformance.trial import Setup

        failed, loaded = [], None
        for label, table, source, expected in pickle.loads((folder / "cases").read_bytes()):
            setup = Setup.from_table(table)
            loaded = loaded if loaded and loaded.setup == setup else LoadedPair(setup)
            if not all_give(expected, (0, 1), loaded, source):
                failed.append(label)
    coverage.json_report(outfile=str(folder / "reference.json"))
    if html:
        coverage.html_report(directory=html, title="Reference")
    print(json.dumps(failed))


if __name__ == "__main__":
    replay(Path.cwd(), sys.argv[1])
