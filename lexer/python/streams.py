"""Stream: lexing text that arrives in pieces."""

from enum import Enum
from typing import TypeAlias

from gram import _native
from gram._native import Location, Tokens

Text: TypeAlias = str | bytes | bytearray | memoryview


def as_bytes(text: Text) -> bytes:
    if isinstance(text, str):
        return text.encode(errors="surrogatepass")  # The lexer reports these, as it does any bad UTF-8.
    return text if type(text) is bytes else memoryview(text).tobytes()


class Verdict(Enum):
    """What a REPL asks of the text so far."""

    COMPLETE = 0  # Closing the stream now would report no error.
    INCOMPLETE = 1  # It would, but more text might mend that, as after an opening bracket.
    WRONG = 2  # It has an error, whatever follows.


class Stream:
    """However the text is cut, the tokens, literals and diagnostics are those of one `tokenize`.

    Offsets count from the start of the stream. It holds only the text of the token that has not ended.
    """

    def __init__(self, native: _native.Stream) -> None:
        """Use `Session.stream`."""
        self._native = native
        native.feed(b"")  # Now it has paused, and has a state to save.

    def feed(self, text: Text) -> Tokens:
        """The tokens that no later byte can change, with their diagnostics. Raises ValueError after `close`."""
        return self._native.feed(as_bytes(text))

    def close(self) -> Tokens:
        """The rest, through EOF."""
        return self._native.close()

    @property
    def verdict(self) -> Verdict:
        return Verdict(self._native.verdict())

    @property
    def location(self) -> Location:
        """Where the next token can start at the earliest. What was fed from there on is held back."""
        return self._native.location

    def save(self) -> bytes | None:
        """What the lexer knows of the text before `location`. From equal states, equal text gives equal tokens.

        There is none after EOF, or in the middle of a TRIVIA token.
        """
        return self._native.save()

    def restore(self, state: bytes, at: Location | None = None) -> None:
        """Starts anew in a saved state. The next byte that is fed stands `at` that location, or else at the start.

        Raises ValueError, and changes nothing, for a state that is damaged or is of another language.
        """
        self._native.restore(state, at or (0, 1, 0, 0, 0, 0))
        self._native.feed(b"")
