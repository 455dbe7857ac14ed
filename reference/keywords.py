"""Keywords and groups (section 4)."""

from gram.language import Language
from gram.reference.characters import NON_ASCII, lower
from gram.reference.codes import IDENT, KEYWORD
from gram.reference.scanner import Candidate, Scanner, build_trie
from gram.reference.text import Text
from gram.reference.unicode import fold, fold_text


class Keywords:
    def __init__(self, language: Language) -> None:
        self.ignore_case = language.keywords_ignore_case
        self.declared: list[str] = []
        self.ids: dict[str, int] = {}  # By spelling.
        self.groups: dict[str, list[int]] = {}
        for keyword in language.keywords:  # 4.1
            self._declare(keyword)
        for name, members in language.groups.items():  # 4.5
            self.groups[name] = sorted({self._declare(member) for member in members})

    def spelling(self, word: str) -> str:
        return fold_text(word) if self.ignore_case else word  # 4.4

    def classify(self, name: str, end: int) -> Candidate:
        keyword_id = self.ids.get(self.spelling(name))  # 4.2
        return Candidate(IDENT, end) if keyword_id is None else _keyword(keyword_id, end)

    def _declare(self, word: str) -> int:
        keyword_id = self.ids.setdefault(self.spelling(word), len(self.declared))
        if keyword_id == len(self.declared):
            self.declared.append(word)
        return keyword_id


class KeywordScanner(Scanner):
    """Finds keywords in a language that has no names (4.3)."""

    def __init__(self, keywords: Keywords) -> None:
        self.ignore_case = keywords.ignore_case
        self.spellings = build_trie(tuple(keywords.ids))
        self.most = max([len(spelling) for spelling in keywords.ids])

    def first_characters(self) -> list[int]:
        firsts = self.spellings.children
        if self.ignore_case:
            return [char for char in range(NON_ASCII) if lower(char) in firsts] + [NON_ASCII]
        return list(firsts)

    def scan(self, text: Text, start: int) -> Candidate | None:
        ahead = text.chars[start : start + self.most + 1]
        found = self.spellings.longest([fold(char) for char in ahead] if self.ignore_case else ahead, 0)
        return None if found is None else _keyword(found.index, start + found.length)


def _keyword(keyword_id: int, end: int) -> Candidate:
    candidate = Candidate(KEYWORD, end)
    candidate.value = keyword_id
    return candidate
