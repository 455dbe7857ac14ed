"""Writes a copy of the lexers that holds every fault, each behind a switch that is read once, at start-up.

Usage: python -m gram.fuzz.faults.plant FOLDER SOURCE...

A switch never changes during a run, so its branch tells a fuzzer nothing about an input.
"""

import re
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from gram.fuzz.faults.catalogue import SWITCH, Fault, load_faults

SWITCHES_FILE = "switches.h"


class PatchError(Exception):
    pass


def plant(text: str, faults: list[Fault]) -> str:
    """Gives one file's text with its faults in."""
    for fault in faults:
        if (count := text.count(fault.old.strip())) != 1:
            raise PatchError(f"{_place(fault)}: its old text occurs {count} times in {fault.file}, and must occur once")
    # A fault that lies inside another comes later, and so goes into both of that one's branches.
    for fault in sorted(faults, key=lambda fault: -len(fault.old)):
        if fault.old.strip() not in text:
            raise PatchError(f"{_place(fault)}: its old text overlaps that of another fault in {fault.file}")
        text = _switch_in_python(text, fault) if fault.file.endswith(".py") else _switch_in_c(text, fault)
    return "".join(map(_declaration, faults)) + text


def switches(faults: Iterable[Fault]) -> str:
    """The list that switches.c reads."""
    return "".join(f'FAULT({_switch(fault)}, "{fault.name}")\n' for fault in faults)


def _switch_in_c(text: str, fault: Fault) -> str:
    old, new, switch = fault.old.strip(), fault.new.strip(), _switch(fault)
    if _is_statement(fault):
        return text.replace(old, f"{{ if ({switch}) {{ {new} }} else {{ {old} }} }}")
    return text.replace(old, f"({switch} ? ({new}) : ({old}))")


def _switch_in_python(text: str, fault: Fault) -> str:
    old, new, switch = fault.old.strip(), textwrap.dedent(fault.new).strip(), _switch(fault)
    if not _is_statement(fault):
        return text.replace(old, f"(({new}) if {switch} else ({old}))")

    def branch(found: re.Match[str]) -> str:
        margin = found[1]
        on, off = textwrap.indent(new or "pass", margin + "    "), textwrap.indent(found[0], "    ")
        return f"{margin}if {switch}:\n{on}\n{margin}else:\n{off}"

    text, count = re.subn(f"(?m)^( *){re.escape(old)}", branch, text)
    if not count:
        raise PatchError(f"{_place(fault)}: its old text ends in a line break, but does not start a line")
    return text


def _declaration(fault: Fault) -> str:
    if not fault.file.endswith(".py"):
        return f"extern _Bool {_switch(fault)};\n"
    is_on = f'"{fault.name}" in os.environ.get("{SWITCH}", "").split(",")'
    return f"import os, typing; {_switch(fault)}: typing.Final = {is_on}\n"


def _is_statement(fault: Fault) -> bool:
    return fault.old.endswith("\n")


def _switch(fault: Fault) -> str:
    return "fault_" + fault.name.replace("-", "_")


def _place(fault: Fault) -> str:
    return f"fuzz/faults/{fault.set}.toml: fault {fault.name}"


def write_copy(folder: Path, sources: list[str]) -> None:
    faults = load_faults().values()
    for fault in faults:
        if fault.file not in sources or not fault.file.endswith((".c", ".h", ".py")):
            raise PatchError(f"{_place(fault)}: {fault.file} is no source file of either lexer")
    for source in sources:
        text = plant(Path(source).read_text(encoding="utf-8"), [fault for fault in faults if fault.file == source])
        (folder / source).parent.mkdir(parents=True, exist_ok=True)
        (folder / source).write_text(text, encoding="utf-8")
    (folder / SWITCHES_FILE).write_text(switches(faults), encoding="utf-8")


if __name__ == "__main__":
    try:
        write_copy(Path(sys.argv[1]), sys.argv[2:])
    except PatchError as error:
        sys.exit(str(error))
