"""What a C programmer does with an export."""

import json
import re
import subprocess

import pytest

from gram import language_file, locations
from gram.conformance.compare import json_form
from gram.conformance.execute.lexers import Failure
from gram.conformance.store.corpus import Corpus
from gram.export import export, export_session_tables
from gram.export.sources import ABI_VERSION, Options
from gram.sessions import Session
from gram.tools.testdata.c_build import LEXER, PUBLIC_HEADERS, STRICT, build, run

HOSTILE = ['"', "\\", "*/", "/*", "??/", "???=", "%s", "é", "→", "\u202e", '\\";', "'"]

# Prints the JSON form of standard input in the language that its argument numbers.
JSON_MAIN = """
#include "json_writer.h"
#include <stdio.h>
#include <stdlib.h>

static bool put(const char *bytes, size_t length, void *file) { return fwrite(bytes, 1, length, file) == length; }

int main(int count, char **arguments) {
    static char source[1 << 24];
    const GramLanguage *languages[] = {LANGUAGES};
    size_t length = fread(source, 1, sizeof source, stdin);
    return write_json(languages[atoi(arguments[count - 1])], source, length, put, stdout) > JSON_HAS_ERRORS;
}
"""


def build_json_lexer(folder, languages):
    """One program that holds an export of each language, with callbacks that accept everything."""
    lines = []
    for number, language in enumerate(languages):
        manifest = export(language, folder / f"l{number}", Options(prefix=f"l{number}", runtime=False, keep_case=True))
        lines += [f'#include "l{number}/{name}"' for name in manifest["files"]]
    for name in {rule.callback for language in languages for rule in language.rule if rule.callback}:
        lines.append(f"GramAction {name}(GramMatch *m, void *c) {{ (void)m, (void)c; return GRAM_ACCEPT; }}")
    main = JSON_MAIN.replace("LANGUAGES", ", ".join(f"&l{number}_language" for number in range(len(languages))))
    return build(
        folder,
        "\n".join([*lines, main]),
        "-I",
        LEXER / "python/binding",
        LEXER / "python/binding/json_writer.c",
        *locations.include_flags(),
    )


def build_with(folder, session, main):
    export_session_tables(session, folder / "lexer", runtime=False)
    return build(folder, main, "-Ilexer", *folder.glob("lexer/*.c"))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """An export with the run time, of a language that fills every table."""
    session = Session.load("gram")
    session.configure(keywords_ignore_case=True)
    session.add_rule("RAW", regex="r(?P<fence>#*)`", until="`{fence}")
    session.add_rule("GREEK", regex="§[α-ω]+", callback="on_greek")
    folder = tmp_path_factory.mktemp("export") / "a folder é"
    export_session_tables(session, folder)
    return folder


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_it_builds_without_warnings_allocators_or_writable_globals(whole, compiler, tmp_path):
    # In position-independent code a constant that holds a pointer is data to `nm`, though read-only once loaded.
    run(compiler, *STRICT, "-O2", "-fno-pic", "-c", *whole.glob("*.c"), cwd=tmp_path)
    symbols = re.findall(r"^[0-9a-f ]+ (\w) (\S+)$", run("nm", *tmp_path.glob("*.o")), re.MULTILINE)
    defined = {name for kind, name in symbols if kind != "U"}
    needed = {name for kind, name in symbols if kind == "U"} - defined
    assert "gram_lexer_scan" in defined and "on_greek" in needed
    assert not [name for name in needed if re.search("alloc|free|strn?dup|mmap|brk|memalign", name)]
    assert not [name for kind, name in symbols if kind in "BbCDdGgSs"]


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_the_headers_work_from_cpp(whole, compiler, tmp_path):
    main = b"""
        #include "gram_diagnostics_lite.h"
        #include "gram_lexer_codes.h"
        #include "gram_lexer_config.h"
        const char *const markers[] = GRAM_LINE_COMMENTS;
        bool starts_with_let(GramLexer *lexer) {
            GramToken token;
            gram_lexer_init(lexer, &gram_language, markers[0], GRAM_TAB_WIDTH, gram_diag_null_sink());
            return gram_lexer_next(lexer, &token) && token.value == GRAM_KEYWORD_LET;
        }
    """
    run(compiler, "-std=c++11", *STRICT[1:], "-I", whole, "-c", "-xc++", "-", "-ox.o", cwd=tmp_path, source=main)
    assert {"gram_language", "gram_lexer_init", "gram_diag_null_sink"} <= set(run("nm", tmp_path / "x.o").split())


def test_threads_share_a_language_under_thread_sanitizer(whole, tmp_path):
    main = r"""
        #include "gram_lexer_codes.h"
        #include <pthread.h>
        #include <stdio.h>

        GramAction on_greek(GramMatch *match, void *count) { *(size_t *)count += match->length; return GRAM_ACCEPT; }

        static void *lex(void *count) {
            static const char source[] = "fn f(x):\n    LET y = 1.5e3 + 'a\\n' r#`raw`# §αβ $ # note\n";
            for (int round = 0; round < 200; round++) {
                char report[256], text[16];
                GramDiagArena arena;
                GramLexer lexer;
                GramToken tokens[32];
                GramNumber number;
                GramDiagSink sink = gram_diag_arena_sink(&arena, report, sizeof report);
                gram_lexer_init(&lexer, &gram_language, source, sizeof source - 1, sink);
                gram_lexer_set_context(&lexer, count);
                for (size_t i = 0, length, given = gram_lexer_scan(&lexer, tokens, 32); i < given; i++) {
                    *(size_t *)count += gram_decode_number(&lexer, &tokens[i], &number) == GRAM_OK;
                    *(size_t *)count += gram_decode_string(&lexer, &tokens[i], text, sizeof text, &length) == GRAM_OK;
                }
            }
            return NULL;
        }

        int main(void) {
            pthread_t threads[4];
            size_t counts[4] = {0};
            for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, lex, &counts[i]);
            for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL), printf("%zu ", counts[i]);
        }
    """
    (tmp_path / "main.c").write_text(main, "utf-8")
    run("clang", "-fsanitize=thread", "-pthread", "-I", whole, "main.c", *whole.glob("*.c"), "-omain", cwd=tmp_path)
    # Older versions of the sanitizer cannot start under a wide randomization of addresses.
    can_fix_addresses = subprocess.run(["setarch", "-R", "true"], check=False).returncode == 0
    assert run(*(["setarch", "-R"] if can_fix_addresses else []), tmp_path / "main") == "1600 " * 4


def test_the_first_c_example_runs_as_written(tmp_path):
    main = """
        #include "gram_lexer.h"
        #include "gram_lexer_codes.h"   /* exported; declares gram_language, which an export option renames */

        int main(void) {
            const char source[] = {'f', 'n', ' ', 'i', 'n', 't'};
            size_t length = sizeof source;

            GramLexer lexer;
            GramToken tokens[1024];
            size_t count;
            gram_lexer_init(&lexer, &gram_language, source, length, gram_diag_null_sink());
            while ((count = gram_lexer_scan(&lexer, tokens, 1024)) > 0) { /* the last token is EOF */ }

            return tokens[0].value != GRAM_KEYWORD_FN || gram_keyword_in_group(&gram_language, 0, GRAM_GROUP_TYPES) ||
                   !gram_keyword_in_group(&gram_language, tokens[1].value, GRAM_GROUP_TYPES);
        }
    """
    session = Session("MyLang")
    session.add_keyword("fn")
    session.add_group("$TYPES", ["int"])
    run(build_with(tmp_path, session, main))


def test_hostile_text_stays_data(tmp_path):
    name = "*/ ??/\n#error é\\"
    table = {"name": name, "keywords": HOSTILE, "symbols": [f"+{text}" for text in HOSTILE]}
    table |= {"groups": {name: HOSTILE[:2]}, "comments": {"line": [f"-{text}" for text in HOSTILE]}}
    session = Session.from_language(language_file.from_table(table))
    main = r"""
        #include "gram_lexer_codes.h"
        #include "gram_lexer_config.h"
        #include <stdio.h>
        int main(void) {
            const char *const markers[] = GRAM_LINE_COMMENTS;
            printf("%s", GRAM_LANGUAGE_NAME);
            for (int i = 0; markers[i]; i++) printf(" %s %s", markers[i], gram_text(&gram_language.keywords.texts, i));
        }
    """
    assert run(build_with(tmp_path, session, main)) == name + "".join(f" -{text} {text}" for text in HOSTILE)
    run("gcc", *STRICT, "-I", PUBLIC_HEADERS, "-Ilexer", "-fsyntax-only", "main.c", cwd=tmp_path)
    assert all(path.read_bytes().isascii() for path in tmp_path.glob("lexer/*"))


def test_another_abi_version_is_refused_at_compile_time(whole, tmp_path):
    for path in whole.glob("*.h"):
        text = re.sub(r"(#define GRAM_ABI_VERSION) .+", r"\1 0x0100U", path.read_text("utf-8"))
        (tmp_path / path.name).write_text(text, "utf-8")
    command = ["clang", "-fsyntax-only", tmp_path / "gram_lexer_codes.h"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode != 0 and f"these tables are for version {ABI_VERSION}" in result.stderr


def test_another_abi_version_is_refused_at_run_time(tmp_path):
    main = """
        #include "gram_lexer_codes.h"
        int main(void) {
            GramLanguage other = gram_language;
            other.abi_version += 0x100;
            GramLexer lexer;
            GramToken tokens[4];
            GramStatus status = gram_lexer_init(&lexer, &other, "x y", 3, gram_diag_null_sink());
            return !(status == GRAM_ABI_MISMATCH && gram_lexer_scan(&lexer, tokens, 4) == 1 &&
                     tokens[0].kind == GRAM_TOKEN_EOF && tokens[0].flags == GRAM_FLAG_STOPPED);
        }
    """
    run(build_with(tmp_path, Session("any"), main))


def test_two_languages_link_into_one_program(tmp_path):
    program = build_json_lexer(tmp_path, [language_file.load("json"), language_file.load("python")])
    kinds = [json.loads(run(program, number, source=b"null").partition("\n")[0])["kind"] for number in (0, 1)]
    assert kinds == ["KEYWORD", "IDENT"]


def test_exported_tables_pass_the_corpus(tmp_path):
    corpus = Corpus(locations.shipped_corpus())
    cases = [(case, corpus.outcome(case)) for case in corpus.accepted()]
    cases = [(case, expected) for case, expected in cases if not isinstance(expected, Failure)]
    assert len(cases) > 50
    languages = {repr(case.trial.setup.language): case.trial.setup.language for case, _ in cases}
    numbers = {key: number for number, key in enumerate(languages)}
    program = build_json_lexer(tmp_path, list(languages.values()))
    for case, expected in cases:
        found = run(program, numbers[repr(case.trial.setup.language)], source=case.trial.source)
        assert json_form.loads(found) == expected, case.label
