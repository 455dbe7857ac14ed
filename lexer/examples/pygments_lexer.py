"""A Pygments lexer for any language of Gram's: pygmentize -x -l pygments_lexer.py -O language=go main.go"""

from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import Token, _TokenType

from gram import Session

STYLES = {
    "TRIVIA": Token.Text.Whitespace,
    "NEWLINE": Token.Text.Whitespace,
    "COMMENT": Token.Comment,
    "IDENT": Token.Name,
    "KEYWORD": Token.Keyword,
    "NUMBER": Token.Literal.Number,
    "STRING": Token.Literal.String,
    "SYMBOL": Token.Operator,
    "ERROR": Token.Error,
}


class CustomLexer(Lexer):
    def __init__(self, language: str = "python", **options: object) -> None:
        super().__init__(**options)
        self.session = Session.load(language)
        # Pygments needs every character, whatever is wrong with the text.
        self.session.configure(trivia=True, diagnostics={"policy": "recover"})

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        for token in self.session.tokenize(text):
            start, end = token.location.character, token.end_location.character
            if start < end:
                yield start, STYLES.get(token.kind, Token.Text), text[start:end]
