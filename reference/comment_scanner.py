"""Line and block comments (5.2 to 5.7)."""

from gram.language import Comments
from gram.reference.characters import END, code_points
from gram.reference.codes import COMMENT, UNCLOSED_COMMENT
from gram.reference.scanner import BLOCK_COMMENT, NO_TOKEN, Candidate, Scanner, build_trie, error
from gram.reference.text import Text


class CommentScanner(Scanner):
    def __init__(self, options: Comments) -> None:
        self.blocks = [(code_points(opener), code_points(closer)) for opener, closer in options.block]
        self.openers = build_trie(tuple([opener for opener, _ in options.block]) + options.line)
        self.nested = options.nested
        self.closed_by_end = options.closed_by_end
        self.kind = COMMENT if options.keep else NO_TOKEN  # 5.7

    def first_characters(self) -> list[int]:
        return list(self.openers.children)

    def scan(self, text: Text, start: int) -> Candidate | None:
        opener = self.openers.longest(text.chars, start)  # 5.2
        if opener is None:
            return None
        at = start + opener.length
        if opener.index < len(self.blocks):
            return self._block(text, at, opener.index)
        while text.chars[at] != END and not text.source.is_line_end(text.chars[at]):  # 5.3
            at += 1
        return Candidate(self.kind, at)

    def _block(self, text: Text, at: int, index: int) -> Candidate:
        opener, closer = self.blocks[index]
        depth = 1
        while depth > 0 and text.chars[at] != END:
            if text.starts_with(closer, at):  # 5.4
                depth -= 1
                at += len(closer)
            elif self.nested and text.starts_with(opener, at):  # 5.5
                depth += 1
                at += len(opener)
            else:
                at += 1
        if depth > 0 and not self.closed_by_end:  # 5.6, 5.8
            return error(UNCLOSED_COMMENT, at)
        comment = Candidate(self.kind, at)
        comment.role = BLOCK_COMMENT
        return comment
