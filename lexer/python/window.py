"""What a callback has for `match.source` in a stream or a document, where the whole source is not at hand."""

import re
import sys


class NeedsMore(BaseException):
    """Ends a callback that asked for text which has not come. It is called again once the text reaches `end`."""

    def __init__(self, end: int) -> None:
        self.end = end


class Window:
    """The source from the match on, at the offsets that it has in the whole. It answers as bytes would, or not yet."""

    def __init__(self, text: memoryview, start: int, *, is_partial: bool) -> None:
        self._text, self._start, self._end, self._is_partial = text, start, start + len(text), is_partial

    def __len__(self) -> int:
        self._wait_for(sys.maxsize)
        return self._end

    def __getitem__(self, key: int | slice) -> int | bytes:
        if isinstance(key, slice):
            return bytes(self._between(key.start, key.stop))[:: key.step]
        offset = self._offset(key, 0)
        return self._between(offset, offset + 1)[0]

    def startswith(self, prefix: bytes | tuple[bytes, ...], start: int | None = None) -> bool:
        offset, prefixes = self._offset(start, 0), prefix if isinstance(prefix, tuple) else (prefix,)
        return any(self._between(offset, offset + len(it)) == it for it in prefixes)

    def find(self, text: bytes, start: int | None = None, end: int | None = None) -> int:
        offset, limit = self._offset(start, 0), self._offset(end, sys.maxsize)
        if found := re.search(re.escape(text), self._between(offset, min(limit, self._end))):
            return offset + found.start()
        self._wait_for(min(limit, self._end + 1))
        return -1

    def index(self, text: bytes, start: int | None = None, end: int | None = None) -> int:
        if (found := self.find(text, start, end)) < 0:
            raise ValueError("subsection not found")
        return found

    def _offset(self, index: int | None, default: int) -> int:
        return default if index is None else index if index >= 0 else max(0, len(self) + index)

    def _between(self, start: int | None, end: int | None) -> memoryview:
        start, end = self._offset(start, 0), self._offset(end, sys.maxsize)
        if start < self._start:
            raise ValueError("in a stream or a document, a callback cannot read the source before its match")
        self._wait_for(end)
        return self._text[start - self._start : max(0, end - self._start)]

    def _wait_for(self, end: int) -> None:
        if self._is_partial and end > self._end:
            raise NeedsMore(end)
