"""The examples that put Gram inside something else: Bison, Pygments and Rust."""

import os
import subprocess
from pathlib import Path

from pygments.lexers import load_lexer_from_file

from gram.conformance.oracles.install import RUST
from gram.install.conda import conda_prefix
from gram.tools.cli.main import main
from gram.tools.testdata.c_build import LEXER, PUBLIC_HEADERS, STRICT, objects, run

EXAMPLES = LEXER / "examples"


def test_the_bison_parser_answers_each_line_as_it_comes(tmp_path):
    assert main(["export", str(EXAMPLES / "calculator.toml"), str(tmp_path / "lexer"), "--no-runtime"]) == 0
    run("bison", "-Werror", EXAMPLES / "calculator.y", "-o", tmp_path / "calculator.c")
    sources = ["calculator.c", *tmp_path.glob("lexer/*.c"), *objects("runtime")]
    run("clang", *STRICT, "-Wno-unused-but-set-variable", "-Ilexer", f"-I{PUBLIC_HEADERS}", *sources, cwd=tmp_path)
    with subprocess.Popen([tmp_path / "a.out"], stdin=-1, stdout=-1, stderr=-1, bufsize=0) as process:
        for text, answer in (b"1 + 2 * 0x10\n(1", b"33\n"), (b"0 + # more\n 2.5) / 5\n", b"2.5\n"):
            process.stdin.write(text)
            assert process.stdout.readline() == answer
        assert (process.communicate(b"7"), process.returncode) == ((b"7\n", b""), 0)
    refused = subprocess.run([tmp_path / "a.out"], input=b"1" * 70_000, capture_output=True)
    assert (refused.returncode, refused.stderr) == (1, b"a token is longer than the stream's buffer\n")


def test_the_pygments_lexer_styles_every_character():
    text = "if é: # 😀\n\tx = 'a' $ 1\n"
    tokens = list(load_lexer_from_file(str(EXAMPLES / "pygments_lexer.py"), language="python").get_tokens(text))
    assert "".join(piece for _, piece in tokens) == text
    styles = [style[-1] for style, piece in tokens if piece.strip()]
    assert styles == ["Keyword", "Name", "Operator", "Comment", "Name", "Operator", "String", "Error", "Number"]


def test_the_rust_program_links_an_export(tmp_path, monkeypatch):
    if file := os.environ.get("CACHE_HOME_FILE"):  # Bazel has installed Rust, in a cache that it hides from a test.
        monkeypatch.setenv("XDG_CACHE_HOME", Path(file).read_text())
    assert main(["export", "c", str(tmp_path / "lexer"), "--single-file"]) == 0
    run("clang", *STRICT, "-fPIC", "-c", "lexer/gram_lexer.c", cwd=tmp_path)
    rustc = conda_prefix(*RUST) / "bin" / "rustc"
    run(rustc, "-Dwarnings", "-Clinker=clang", "-Clink-args=gram_lexer.o -lgcc", EXAMPLES / "names.rs", cwd=tmp_path)
    assert run(tmp_path / "names", source="int a; /* b */\ncafé(0);".encode()) == "1 a\n2 café\n"
