"""Results as JUnit XML, which CI services show as a list of tests."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gram import files
from gram.errors import GramError
from gram.visible import visible, visible_lines


class Row(NamedTuple):
    folder: str
    name: str
    outcome: Literal["passed", "failure", "error", "skipped"]
    message: str = ""
    detail: str = ""


def require_room(path: Path) -> None:
    """Refuses a file that is no report of Gram's, before the work that would replace it."""
    if path.exists() and not re.match(rb'\Z|<\?xml[^>]*>\s*<testsuites name="gram"', path.read_bytes()):
        raise GramError(f"{path} is no report of Gram's, and would be replaced; name another file with --junit")


def write(path: Path, command: str, rows: Sequence[Row]) -> None:
    counts = Counter(row.outcome for row in rows)
    totals = {
        "tests": len(rows),
        "failures": counts["failure"],
        "errors": counts["error"],
        "skipped": counts["skipped"],
    }
    attributes = {key: str(count) for key, count in totals.items()}
    root = Element("testsuites", {"name": "gram"} | attributes)
    suite = SubElement(root, "testsuite", {"name": command} | attributes)
    for row in rows:
        test = SubElement(suite, "testcase", classname=visible(row.folder), name=visible(row.name))
        if row.outcome != "passed":
            SubElement(test, row.outcome, message=visible(row.message)).text = visible_lines(row.detail)
    indent(root)
    files.write_whole(path, tostring(root, "utf-8", xml_declaration=True) + b"\n")
