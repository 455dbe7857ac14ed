"""Plants faults in the C lexer of any Python that has this folder on its path. Each shows only on certain names.

bug...     is a byte short                 odd...     has the value 1
single...  has the value 1, at batch 0     boom       aborts the process
lost       as a group, is missing
"""

import os
from typing import Any

from gram import c_lexer
from gram.language import Language
from gram.records import Output, TokenRecord

compile_language = c_lexer.compile_language


class FaultyTables:
    def __init__(self, language: Language) -> None:
        self.tables = compile_language(language)
        self.groups = {name: ids for name, ids in self.tables.groups.items() if name != "lost"}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.tables, name)

    def records(self, source: bytes, batch: int, path: str | None) -> Output:
        tokens, diagnostics = self.tables.records(source, batch, path)
        return [spoil(token, source[token[1] : token[1] + token[2]], batch) for token in tokens], diagnostics


def spoil(token: TokenRecord, text: bytes, batch: int) -> TokenRecord:
    kind, start, length, line, column, flags, value, literal = token
    if text == b"boom":
        os.abort()
    if text.startswith(b"odd") or (text.startswith(b"single") and batch == 0):
        value = 1
    return kind, start, length - text.startswith(b"bug"), line, column, flags, value, literal


vars(c_lexer)["compile_language"] = FaultyTables
