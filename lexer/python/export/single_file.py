"""Joins the files of an export into one header and one source."""

import re
from collections.abc import Mapping

_INCLUDE = re.compile(r'^#include "(.+)".*\n', re.MULTILINE)
_NOT_CODE = r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_PREAMBLE = re.compile(r"(?:/\*.*?\*/|(?://|#)[^\n]*|\s)*", re.DOTALL)  # What comes before a file's first code.

# The run time is formatted, so what it defines at file scope starts in the first column.
# This finds the name in "static int f(", "} Block;" and "typedef enum { A } Choice;".
_DEFINITION = re.compile(r"^(?:(?:typedef.*)?\} |\w[^\n(\[=;{]*?)\b(\w+) ?[(\[=;]", re.MULTILINE)
_ENUM = re.compile(r"^(?:typedef )?enum[ \w]*\{(.*?)\}", re.MULTILINE | re.DOTALL)

_ALLOW_UNUSED = """
// A helper that one processor does not use is no fault in a header, but these are no longer in headers.
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
"""


def join(
    name: str, files: Mapping[str, str], headers: list[str], tables: list[str], runtime: list[str]
) -> dict[str, str]:
    """NAME.h with `headers`, and NAME.c with `tables` and `runtime`. `files` has their texts and all they include."""
    included: set[str] = set()
    header = _expand("".join(f'#include "{it}"\n' for it in headers), files, included)

    # A header that is included at the top of a file appears once. One that is included further down builds on that
    # file's own code, as gram_vector_run.h does, and so appears in each file that includes it.
    at_top = [line[0] for it in runtime for line in _INCLUDE.finditer(_PREAMBLE.findall(files[it])[0])]
    shared = _expand("".join([*(files[it] for it in tables), *at_top]), files, included)
    parts = [f'#include "{name}.h"\n', _ALLOW_UNUSED, shared]
    taken = _private_names(header + shared)
    for source in runtime:
        parts.append(_isolate(_expand(files[source], files, set(included)), source.removesuffix(".c"), taken))
    return {f"{name}.h": header, f"{name}.c": "\n".join(parts)}


def _expand(text: str, files: Mapping[str, str], included: set[str]) -> str:
    """Puts each header in the place of its first #include."""

    def replace(line: re.Match[str]) -> str:
        if line[1] in included:
            return ""
        included.add(line[1])
        return _expand(files[line[1]], files, included) + "\n"

    return _INCLUDE.sub(replace, text)


def _isolate(text: str, stem: str, taken: set[str]) -> str:
    """Keeps a file's macros and static names to itself. If `Block` is taken, it becomes `gram_vector_neon_Block`."""
    names = _private_names(text)
    if clashes := names & taken:
        words = re.compile(rf"{_NOT_CODE}|(?:\.|->)?\w+", re.DOTALL)  # A member, such as `.count`, keeps its name.
        text = words.sub(lambda word: f"{stem}_{word[0]}" if word[0] in clashes else word[0], text)
    taken |= names
    return text + "".join(f"#undef {macro}\n" for macro in dict.fromkeys(re.findall(r"(?m)^#define (\w+)", text)))


def _private_names(text: str) -> set[str]:
    """The functions, variables, types and enumerators at file scope, but for those of Gram's own namespace."""
    code = re.sub(rf"{_NOT_CODE}|__attribute__\(\([^\n]*?\)\) ", "", text, flags=re.DOTALL)
    enumerators = [name for body in _ENUM.findall(code) for name in re.findall(r"(?:^|,)\s*(\w+)", body)]
    return {name for name in _DEFINITION.findall(code) + enumerators if not name.startswith(("gram_", "_"))}
