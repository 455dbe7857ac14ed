"""Runs every Python and C example of the manual and of release 0.1.0's, and each `printf ... | gram tokens`.

The Python examples of a page run in order, as one program. A TOML example whose first line is `# NAME.toml` is a file
that they can read. A C example gets an export of `gram`, or the one that its `// gram export` line names; without a
`main` it is only compiled, after gram_lexer.h. Output must be what "It prints:" shows after the example.
"""

import re
import shlex
import sys
from typing import NamedTuple

import pytest

from gram import locations
from gram.tools.cli.main import main
from gram.tools.testdata.c_build import LEXER, PUBLIC_HEADERS, STRICT, build, objects, run

ROOT = locations.IMPORT_ROOT
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("tools/testdata/*/manual/*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\nIt prints:\n\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
LISTING = re.compile(r"\$ (?P<source>printf [^\n]*) \| gram tokens (?P<language>\S+) -\n(?P<output>.*)", re.DOTALL)
DIVIDER = "-- the example ends --"


class Example(NamedTuple):
    code: str
    output: str


def title(page):
    return f"{page.parent.name}-{page.name}"


def examples(page, language):
    # The one thing that a released example cannot keep: the tables' version, which CHANGELOG.md says has risen.
    text = page.read_text("utf-8").replace('["abi_version"] == "1.0"', '["abi_version"] > "1.0"')
    return [Example(*rest) for kind, *rest in BLOCK.findall(text) if kind == language]


def write_language_files(page, folder):
    for example in examples(page, "toml"):
        if name := re.match(r"# ([\w-]+\.toml)\n", example.code):
            (folder / name[1]).write_text(example.code, "utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", BLOCK.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=title)
def test_each_link_to_the_manual_leads_to_a_page_and_a_heading(page):
    for name, anchor in re.findall(r"]\(((?:docs/)?[\w-]+\.md|(?=#))(?:#([\w-]+))?\)", page.read_text("utf-8")):
        assert {anchor} - {""} <= anchors(page.parent / name if name else page), f"{name}#{anchor}"


def test_the_pages_of_both_interfaces_have_examples():
    assert len(examples(ROOT / "docs/python-api.md", "python")) >= 5
    assert ROOT / "tools/testdata/release-0.1.0/manual/c-api.md" in PAGES
    assert sum(bool(example.output) for example in examples(ROOT / "docs/c-api.md", "c")) >= 3


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "python")], ids=title)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    write_language_files(page, tmp_path)
    program = "".join(f"{example.code}\nprint({DIVIDER!r})\n" for example in examples(page, "python"))
    *outputs, _ = run(sys.executable, "-X", "utf8", "-c", program, cwd=tmp_path).split(DIVIDER + "\n")
    for example, output in zip(examples(page, "python"), outputs, strict=True):
        assert output == example.output or not example.output


def listings(page):
    return [listing for example in examples(page, "console") if (listing := LISTING.fullmatch(example.code))]


@pytest.mark.parametrize("page", [page for page in PAGES if listings(page)], ids=lambda page: page.name)
def test_listings_of_tokens(page, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    write_language_files(page, tmp_path)
    for listing in listings(page):
        (tmp_path / "source").write_text(run("sh", "-c", listing["source"]), "utf-8")
        main(["tokens", listing["language"], "source"])
        assert capfd.readouterr().out == listing["output"]


C_EXAMPLES = [
    pytest.param(page, example, id=f"{title(page)}-{number}")
    for page in PAGES
    for number, example in enumerate(examples(page, "c"), 1)
]


@pytest.mark.parametrize(("page", "example"), C_EXAMPLES)
def test_c_example(page, example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_language_files(page, tmp_path)
    named = re.match(r"// gram export (.*)", example.code)
    language, folder, *options = shlex.split(named[1] if named else "gram lexer")
    assert main(["export", language, folder, "--no-runtime", *options]) == 0
    includes = [f"-I{path}" for path in (folder, PUBLIC_HEADERS, LEXER / "compiler", ROOT / "conformance/adapters")]
    if "int main(" not in example.code:
        fragment = ["-include", "gram_lexer.h", "-Wno-unused", "-Wno-unused-parameter", "-fsyntax-only", "-xc", "-"]
        run("clang", *STRICT, *includes, *fragment, source=example.code.encode())
        return
    compiler = objects("compiler") if "gram_builder.h" in example.code else []
    output = run(build(tmp_path, example.code, *includes, *(tmp_path / folder).glob("*.c"), *compiler))
    assert output == example.output or not example.output
