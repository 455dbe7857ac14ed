"""A single-file export builds without a warning wherever C does, and lexes as the library does."""

import platform

import pytest

from gram import Session, _native, export_session_tables
from gram.export import MANIFEST
from gram.tools.cli.main import main
from gram.tools.testdata.c_build import STRICT, run

SOURCE = "fn f(x):\n    LET y = 1.5e3 + 'a\\n' r#`raw`# §αβ $ # note\n    z -> [0x1F, a_long_name_of_a_thing]\n" * 20

# Prints whether the processor's own vector path is there, and then each token.
MAIN = r"""
#include "gram_lexer.h"
#include <stdio.h>

GramAction choose(GramMatch *match, void *context) { (void)match, (void)context; return GRAM_ACCEPT; }

int main(void) {
    static char source[1 << 16];
    GramLexer lexer;
    GramToken it;
    gram_lexer_init(&lexer, &gram_language, source, fread(source, 1, sizeof source, stdin), gram_diag_null_sink());
    printf("%d\n", gram_lexer_set_path(&lexer, GRAM_PATH_AVX2) || gram_lexer_set_path(&lexer, GRAM_PATH_NEON));
    while (gram_lexer_next(&lexer, &it))
        printf("[%u, %u, %u, %u, %u, %u, %u]\n", it.kind, it.flags, it.start, it.length, it.line, it.column, it.value);
}
"""
INTEL = ["gcc -O1 -masm=intel", "clang -O1 -masm=intel"] if platform.machine() == "x86_64" else []


@pytest.fixture(scope="module")
def session():
    session = Session.load("gram")
    session.add_rule("RAW", regex="r(?P<fence>#*)`", until="`{fence}")
    session.add_rule("GREEK", regex="§[α-ω]+", callback="choose")  # The run time has a static function of this name.
    return session


@pytest.fixture
def folder(session, tmp_path):
    export_session_tables(session, tmp_path, single_file=True)
    assert {path.name for path in tmp_path.iterdir()} == {"gram_lexer.c", "gram_lexer.h", MANIFEST}
    (tmp_path / "main.c").write_text(MAIN)
    return tmp_path


@pytest.mark.parametrize("compiler", ["gcc -O2", "clang -O2", "gcc -DGRAM_NO_VECTOR", *INTEL])
def test_it_lexes_as_the_library_does(session, folder, compiler):
    run(*compiler.split(), *STRICT, "main.c", "gram_lexer.c", "-omain", cwd=folder)
    has_vector_path, *tokens = run(folder / "main", source=SOURCE.encode()).splitlines()
    assert tokens == [str(row) for row in memoryview(session.tokenize(SOURCE)).tolist()]
    assert has_vector_path == str(int("NO_VECTOR" not in compiler and bool({"avx2", "neon"} & set(_native.paths()))))


@pytest.mark.parametrize(
    "compiler", ["x86_64-w64-mingw32-gcc -O2", "clang -O2 --target=wasm32-wasi -isystem/usr/include/wasm32-wasi"]
)
def test_it_builds_for_other_systems(folder, compiler):
    assembly = run(*compiler.split(), *STRICT, "-S", "gram_lexer.c", "-o-", cwd=folder)
    assert "gram_lexer_scan" in assembly and "%ymm" not in assembly


def test_two_languages_share_one_run_time(tmp_path):
    assert main(["export", "json", str(tmp_path / "a"), "--single-file", "--prefix", "json"]) == 0
    assert main(["export", "c", str(tmp_path / "b"), "--single-file", "--prefix", "c", "--no-runtime"]) == 0
    assert main(["export", "c", str(tmp_path / "b"), "--check"]) == 0
    program = b"""
        #include "a/json_lexer.h"
        #include "b/c_lexer.h"
        int main(void) { return gram_kind_name(&json_language, 0)[0] != gram_kind_name(&c_language, 0)[0]; }
    \n"""
    run("clang", *STRICT, "a/json_lexer.c", "b/c_lexer.c", "-xc", "-", "-omain", cwd=tmp_path, source=program)
    run(tmp_path / "main")
