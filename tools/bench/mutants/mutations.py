"""Every small change that can be made to a line of C or Python: an operator, a bound, a constant, a lost statement."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

# The formatters put a space on each side of a binary operator, which tells it from a pointer's `*` or `&`.
_BINARY = {
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&", "and": "or",
    "or": "and", "+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "%": "*", "&": "|", "|": "&", "^": "|",
    "<<": ">>", ">>": "<<", "+=": "-=", "-=": "+=", "|=": "=", "&=": "=", "^=": "|=", "is": "is not",
}  # fmt: skip
_WORDS = {"true": "false", "false": "true", "True": "False", "False": "True", "min": "max", "max": "min"}
_OTHERS = {"++": "--", "--": "++", "!": "", "~": "", "not ": ""}

_SITE = re.compile(
    rf"(?<= )(?P<binary>{'|'.join(map(re.escape, _BINARY))})(?= (?!not )|$)"
    rf"|\b(?P<word>{'|'.join(_WORDS)})\b"
    r"|(?P<other>\+\+|--|!(?!=)|~|\bnot )"
    r"|(?<![\w.])(?P<number>0x[0-9A-Fa-f]+|[0-9]+)(?=[uUlL]*\b(?!\.))"
    r"|(?P<character>'_+')"
)
_C_CHARACTER = r"'(?:[^'\\\n]|\\.)+'"
_C_NOT_CODE = re.compile(
    rf'(?s:/\*.*?\*/)|{_C_CHARACTER}|"(?:[^"\\\n]|\\.)*"|(?m:^#(?!define).*)|\b(?:_Static_|static_)?assert\([^;]*;'
)
_C_STATEMENT = re.compile(r" +(?:break;|continue;|return\b.*;|[*(]*\w[\w.>\[\]()-]*(?: \S*= .*|\+\+|--|\(.*\));)")
_PYTHON_NOT_CODE = re.compile(r'(?s:""".*?""")|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|#.*')


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int  # From 1.
    old: str  # The whole line, or all lines of a statement.
    new: str

    def apply(self, source: str) -> str:
        lines = source.split("\n")
        lines[self.line - 1 : self.line + self.old.count("\n")] = [self.new]
        return "\n".join(lines)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}\n  - {' '.join(self.old.split())}\n  + {self.new.strip()}"


def mutants_of(file: str, source: str) -> Iterator[Mutant]:
    is_python = file.endswith(".py")
    code = _python_code(source) if is_python else _C_NOT_CODE.sub(_blank, source)
    previous = ""
    for number, (line, masked) in enumerate(zip(source.split("\n"), code.split("\n"), strict=True), 1):
        for site in _SITE.finditer(masked):
            for new in _replacements(site.lastgroup, line[site.start() : site.end()]):
                yield Mutant(file, number, line, line[: site.start()] + new + line[site.end() :])
        if not is_python and _C_STATEMENT.fullmatch(masked.rstrip()) and not previous.endswith((",", "=")):
            yield Mutant(file, number, line, _indent(line) + ";")
        previous = masked.rstrip()
    if is_python:
        yield from _without_a_statement(file, source)


def _replacements(sort: str | None, old: str) -> list[str]:
    if sort == "number":
        spell = hex if old.startswith("0x") else str
        return [spell(new) for new in (int(old, 0) - 1, int(old, 0) + 1) if new >= 0]
    if sort == "character":
        return [f"({old} - 1)", f"({old} + 1)"]
    return [(_BINARY | _WORDS | _OTHERS)[old]]


def _blank(match: re.Match[str]) -> str:
    """Hides a comment or a text, and keeps every offset. A character of C keeps its quotes."""
    if match.re is _C_NOT_CODE and match[0].startswith("'"):
        return f"'{'_' * (len(match[0]) - 2)}'"
    return re.sub(".", " " if match[0].startswith(("/*", "#")) else "@", match[0])


def _python_code(source: str) -> str:
    """Also hides the annotations, which do not run."""
    lines = _PYTHON_NOT_CODE.sub(_blank, source).split("\n")
    for node in ast.walk(ast.parse(source)):
        note = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if note and note.lineno == note.end_lineno:
            line, start, end = lines[note.lineno - 1], note.col_offset, note.end_col_offset
            lines[note.lineno - 1] = line[:start] + "@" * (end - start) + line[end:]
    return "\n".join(lines)


def _without_a_statement(file: str, source: str) -> Iterator[Mutant]:
    """Leaves plain assignments to names: without one, any input at all would raise NameError."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if (
            isinstance(node, ast.AugAssign | ast.Break | ast.Continue | ast.Raise | ast.Return)
            or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))
            or (isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute | ast.Subscript))
        ):
            old = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            yield Mutant(file, node.lineno, old, _indent(old) + "pass")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
