"""Each repair takes out its own construct, and leaves the valid text nearest to it alone."""

from pathlib import Path

import pytest

from gram.conformance import pairs_file
from gram.conformance.oracles import causes
from gram.conformance.oracles.catalog import ORACLES

# By repair: a source, what it becomes, and a source that stays.
EXAMPLES = {
    "match_python_brackets": (b'f"{(]}"', b'f"{()}"', b'f"{{(]" [()]'),
    "match_python3_11_brackets": (b"[(])", b"[())", b"'(]'"),
    "drop_quote_in_format": (b'f"{a:"}', b'f"{a:_}', b"""f"\\"{a:'>3}" """),
    "drop_new_characters": ("a\U0001dfcd".encode(), b"a", "é".encode() + b"\xff"),
    "shorten_go_rune": (b"'\\nb'", b"'a'", "'\\x41' '\\101' 'é' '\\''".encode()),
    "drop_malformed_go_number": (b"2k+1", b" +1", b"0x1.8 09 1__0"),
    "drop_malformed_javascript_number": (b"0b12", b" ", b"1__0 1.5n"),
    "drop_high_rust_escape": (b"'\\xff'", b'""', b"b'\\xff' '\\x7f'"),
    "drop_nul_in_c_string": (b'c"\\0"', b'""', b'"\\0" c"0"'),
    "part_rust_prefix": (b'a"b"', b'a "b"', b'b"a" r#a r#"a"#'),
    "part_lua_number": (b"1..2", b"1 ..2", b"1.5 a..2"),
    "close_c_comment": (b"a /* b", b"a /**/", b"/* a */ '/*'"),
    "close_cpp_comment": (b'R"(")"/*', b'R"(")"/**/', b'R"(/*)"'),
    "drop_bad_c_universal_name": (b"\\u0040", b"\\ u0040", b"\\u00e9"),
    "drop_bad_cpp_universal_name": (b"\\u{40}", b"\\ u{40}", b"\\u{e9}"),
    "drop_bad_c11_universal_name": (b"\\u{e9}", b"\\ u{e9}", b"\\u00e9"),
    "drop_unsure_slash": (b"}/a/", b"} % ", b"a/b; return /a/; x = /a/"),
    "drop_unclosed_regex": (b"x = /a", b"x =  % a", b"a / b"),
    "drop_unclosed_opener": (b"if (a", b"if ;a", b"if (a) `b`"),
    "drop_unbalanced_parentheses": (b"`${)}`", b"`${ }`", b"`)${f()}`"),
    "simplify_private_name": (b"#\\u0040", b"#a", b"#b"),
    "simplify_regex": (b"/(/", b"/a/ ", b"/b/"),
    "part_regex_flags": (b"/a/$", b"/a/ $", b"/a/g"),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_repair(name):
    source, repaired, valid = EXAMPLES[name]
    repair = getattr(causes, name)
    assert (repair(source), repair(valid)) == (repaired, valid)


def test_each_outside_lexer_has_a_pair_and_each_repair_an_example():
    pairs = pairs_file.read(Path(__file__).with_name("gram-pairs.toml")).values()
    assert {pair.language for pair in pairs} == ORACLES.keys() - {"json"}
    repairs = {cause.repair for pair in pairs for cause in pair.causes if cause.repair}
    assert repairs == {f"causes:{name}" for name in EXAMPLES}
