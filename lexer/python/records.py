"""What a lexer gives, as plain tuples, so that two outputs compare with one `==`."""

from typing import TypeAlias

# kind, start, length, line, column, flags, value, literal.
# A literal is bytes, since a string's need not be UTF-8; a number's is the ASCII text of the JSON form.
TokenRecord: TypeAlias = tuple[str, int, int, int, int, int, int, bytes | None]

# code, start, length, line, column, severity. The message is left out: each lexer words its own.
DiagnosticRecord: TypeAlias = tuple[str, int, int, int, int, str]

Output: TypeAlias = tuple[list[TokenRecord], list[DiagnosticRecord]]
