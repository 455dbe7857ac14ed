from gram.tools.bench.mutants.mutations import mutants_of


def changes(file, source):
    return sorted(mutant.new.strip() for mutant in mutants_of(file, source))


def test_c_code_changes_and_comments_texts_and_pointers_do_not():
    source = (
        "#include <a1.h>\n/* 1 < 2 */\nint f(int *p) {\n    g(\"a < 1\");\n    if (*p < 'a')\n        return 0x10;\n}\n"
    )
    assert changes("a.c", source) == [
        ";",
        ";",
        "if (*p < ('a' + 1))",
        "if (*p < ('a' - 1))",
        "if (*p <= 'a')",
        "return 0x11;",
        "return 0xf;",
    ]


def test_python_code_changes_and_annotations_do_not():
    source = 'def f(a: int | None) -> int | None:\n    """1 + 1."""\n    b = a or 0  # 2\n    g(\n        b,\n    )\n'
    assert changes("a.py", source) == ["b = a and 0  # 2", "b = a or 1  # 2", "pass"]
    assert list(mutants_of("a.py", source))[-1].apply(source).endswith("# 2\n    pass\n")
