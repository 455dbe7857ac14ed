"""Has mypyc turn the reference into one C file, which a harness compiles with coverage and links in.

Usage: python -m gram.fuzz.harness.compile_reference OUTPUT.c SOURCE.py...
Of two sources with one name, the first counts.
"""

import contextlib
import re
import shutil
import sys
import tempfile
from pathlib import Path

from mypyc.build import mypycify

GROUP = "gram_reference"


def translate(sources: dict[str, Path]) -> str:
    """Gives the C for the modules in `sources`. It works in the current folder."""
    package = Path("gram/reference")
    package.mkdir(parents=True)
    Path("gram/__init__.py").touch()
    # The Language model stays interpreted: its dataclasses are read by reflection and pickled, and hold no logic.
    for name, source in sources.items():
        shutil.copyfile(source, (package if source.parent.name == package.name else package.parent) / f"{name}.py")
    compiled = sorted(path.stem for path in package.iterdir() if path.stem != "__init__")
    paths = [str(package / f"{name}.py") for name in compiled]
    library = mypycify(["--ignore-missing-imports", *paths], group_name=GROUP, include_runtime_files=True)[0]
    return "".join(with_own_headers(Path(source), set()) for source in library.sources) + module_table(compiled)


def with_own_headers(source: Path, seen: set[Path]) -> str:
    """The text of a generated file, with each generated header in the place of its first #include."""

    def expand(include: re.Match[str]) -> str:
        header = source.parent / include[1]
        if not header.name.startswith("__native"):
            return include[0]
        if header in seen:
            return ""
        seen.add(header)
        return with_own_headers(header, seen)

    return re.sub(r'(?m)^#include ["<](.+)[">]', expand, source.read_text(encoding="utf-8"))


def module_table(names: list[str]) -> str:
    """The list that harness/embedded_python.c hands to CPython."""
    entries = [f'{{"gram.reference.{name}", CPyInit_gram___reference___{name}}},' for name in names]
    entries.insert(0, f'{{"{GROUP}__mypyc", PyInit_{GROUP}__mypyc}},')
    return "\n".join(["struct _inittab compiled_reference[] = {", *entries, "{0}};", ""])


def main() -> None:
    output, *paths = (Path(argument).absolute() for argument in sys.argv[1:])
    sources = {path.stem: path for path in reversed(paths) if path.suffix == ".py"}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        output.write_text(translate(sources), encoding="utf-8")


if __name__ == "__main__":
    main()
