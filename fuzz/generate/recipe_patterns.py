"""Makes a pattern from a fuzzer's bytes, together with a text that it matches if its assertions hold.

The alphabet is small, so that rules overlap, and it has characters of each length in UTF-8 and with odd cases.
"""

from typing import NamedTuple

from gram.fuzz.generate.choices import Choices


class Regex(NamedTuple):
    pattern: str
    sample: str

    def then(self, other: "Regex") -> "Regex":
        return Regex(self.pattern + other.pattern, self.sample + other.sample)


ENTRY_NAMES = ("p", "q")


def _listed(samples: dict[str, str]) -> list[Regex]:
    return [Regex(*pair) for pair in samples.items()]


# fmt: off
# Rules such as people write, for which the vector path has ways of its own. Those with True skip.
FAMILIAR_RULES = [(made, made.sample[0] in " /") for made in _listed({
    r"[ \t\r\n]+": " ", "[a-z_][a-z0-9_]*": "a_1", "[0-9]+": "12", r'"([^"\\]|\\.)*"': r'"\""', r"//[^\n]*": "//a",
    r"/\*([^*]|\*+[^*/])*\*+/": "/*a**/", "in|int|a_long_word": "a_long_word", r"\+\+?|[(),]|\.|\.\.\.": "...",
})]
# Patterns that are close to those, or that get in their way.
_NEARLY_FAMILIAR = _listed({
    " +": " ", r"[ \n]": "\n", " +x": "  x", r"\s": "\v", r"\r\n": "\r\n", r"[0-9]+\.[0-9]+": "1.5", r"\.[0-9]+": ".5",
    "-?[0-9]+": "-1", "0x[0-9a-f]+": "0x1f", "[a-z-]+": "a-b", "[a-z]+é": "aé", "[A-Z][a-z]*": "Ab", "x x": "x x",
    r"x\(": "x(", "(?i)let": "LET", "[-+*<=]+": "<=", "@[a-z]+": "@a", r"'[^'\n]*'": "'a'", 'r"[^"]*"': 'r"\\"',
    r"#[^\r\n]*": "#a", "#[ -~]*": "# a", "`[^`é]*`": "`a`", '"[^"]*"u?': '"a"u', "<[^>]*>": "<a>", r"\\[a-z]": r"\a",
    r"\+é": "+é", "[^ ]": "?", "(ab)+": "abab", r"\(\*[^*]*\*\)": "(*a*)", "<!": "<!", r"\{": "{", r"\}": "}",
    r"[0-9]+\.(?![.a-z])": "1.", r"in\b": "in", "^#[a-z]*": "#a", r"\A#!.*": "#!a", " +$": " ", r"[a-z]+(?=\()": "x",
})
_LITERALS = [Regex(character, character) for character in "aaabbbcczks01_#\"'!/<-} éÉſ→😀"]
_ESCAPES = _listed({
    r"\n": "\n", r"\r": "\r", r"\t": "\t", r"\x00": "\0", r"\.": ".", r"\*": "*", r"\{": "{", r"\\": "\\",
    r"\x61": "a", r"\u212A": "\u212a", r"\x{7FF}": "\u07ff", r"\u{10FFFF}": "\U0010ffff", r"\U0000FEFF": "\ufeff",
})
_CLASSES = _listed({
    "[ab]": "b", "[a-c]": "c", "[a-z]": "k", "[A-Z_]": "S", "[a-z0-9_]": "z", r"\d": "9", r"\w": "_", ".": "é",
    r"[ \t]": " ", r"\s": "\t", r"[^a\n]": "→", r'[^"\\\n]': "b", "[-a]": "-", "[é-ſ]": "ÿ", r"[\d#-]": "#",
    r"[\x7F-\u0800]": "\u0800", r"[\uD7FF-\U00010000]": "\ue000", r"[^\W_]": "0", r"\S": "😀", r"\D": "a",
    r"\p{Nd}": "٣", r"\p{Lt}": "ǅ", r"[\p{Zs}z]": "\u2003", r"[^\P{Sc}$]": "€", r"[\0]": "\0",
    r"\141": "a", r"\012": "\n", r"[\b\7]": "\a", "[]a]": "]", r"[({\[]": "[", "[a-c-e]": "-", "[--]": "-",
    "(?s:.)": "\n", "[[:alpha:]]": "k", "[[:^alnum:]]": "é", r"\p{Ogham}": "ᚁ", r"\p{scx = bopo}": "、",
    r"\p{WSpace}": "\x85", r"\pZ": " ", "[[a-z]--[aeiou]]": "k", r"[\w&&[^a-z]]": "S",
    "(?x: a # b\n)": "a", "(?:a(?#b))": "a", "(?:{ )": "{ ",
})
# Parts of a class that overlap, touch or lie inside one another, each with its last character.
_CLASS_ITEMS = _listed({
    "a-z": "z", "a-c": "c", "b-k": "k", "d-s": "s", "b": "b", "k": "k", "A-Z": "Z", "0-1": "1", r"\d": "9",
    r"\w": "z", r"\s": " ", "_-a": "a", "é-ſ": "ſ", "ÿ": "ÿ", r"\x7F-\u0800": "\u0800", "→-😀": "😀",
    "[:upper:]": "K", "[:punct:]": "_", "[:xdigit:]": "b", r"\0-\037": "\x1f",
})
# fmt: on
# Hundreds of ranges each, so they are slow to compile.
_LARGE_CLASSES = [Regex(r"\p{L}", "中"), Regex(r"\P{Lu}", "é"), Regex(r"\p{XID_Continue}", "\u0301")]
# What patterns are made of, and what they must not hold. It is the dictionary of the `regex` harness too.
_SYNTAX = r"""
    a b k A 1 , : # / é ſ 😀 ( ) [ ] [ ] { } ^ $ . | * + ? - -- && || ~~ & \ (?: (?i: (?i) (?s) (?x: (?x) (?m) (?-i:
    (?-m: (?ii: (?# (?P<n> (?P<1> (?P= (?&p) (?&none) (?= (?! (?<! (?<= [^ [: :] [:alpha:] [:^digit:] [:foo:] a-z b-a
    [a-c] {2} {2,} {1,3} {0} {,2} {32} {33} {1000} {1001} {a} {-} *? +? \d \W \s \S \0 \1 \12 \141 \400 \8 \a \e \q \k
    \- \< \] \x41 \x4 \u00e9 \uD800 \U0001F600 \x{10FFFF} \u{110000} \x{} \p \P \pL \p{ \p{Lt} \P{Nd} \p{Cs} \p{Foo}
    sc= scx= gc= Grek \b \B \A \z \Z
"""
SYNTAX = [*_SYNTAX.split(), " ", "\t", "\n", "\x85", "\u2028"]
_ANCHORS = ("^", "$", r"\b", r"\b", r"\B", r"\A", r"\z")
_ODD_ATOMS = [Regex(pattern, "a") for pattern in (*SYNTAX, *("(" * n + "a" + ")" * n for n in (99, 100, 101)))]
_ODD_ATOMS += _LARGE_CLASSES * 12

# Each with how often its atom stands in the sample.
_SURE_REPEATS = [("", 1)] * 6 + [("+", 2), ("+", 1), ("{2}", 2), ("{1,3}", 3), ("{2,}", 3)]
_REPEATS = [*_SURE_REPEATS, ("*", 2), ("*", 0), ("?", 1), ("?", 0), ("{0,2}", 2)]
_BOUNDED_REPEATS = [(repeat, count) for repeat, count in _REPEATS if repeat not in ("*", "+", "{2,}")]
_ODD_REPEATS = [
    (repeat, 1) for repeat in ("*?", "+?", "??", "{1,2}?") * 3 + ("*", "{0}", "{2,1}", "{,2}", "{1001}", "**")
]
_ODD_REPEATS.append(("{70}", 70))


class PatternMaker:
    def __init__(self, choices: Choices, entries: dict[str, Regex], words: list[str]) -> None:
        self.choices = choices
        self.entries = entries
        self.words = words  # It adds what its look-aheads look for.

    def pattern(self) -> Regex:
        if self.choices.one_in(3):
            return self.choices.pick(_NEARLY_FAMILIAR)
        return Regex(self.choices.pick([""] * 14 + ["(?i)", "(?ms)"]), "").then(self._alternatives(depth=2))

    def fenced(self) -> tuple[Regex, str]:
        """An opener such as a raw string has, and the fence in its sample."""
        before, fence, after = (self._repeated(self._character(self.choices.below(9)), _REPEATS) for _ in range(3))
        opener = self._character().then(before if self.choices.one_in(3) else Regex("", ""))
        opener = opener.then(Regex(f"(?P<n>{fence.pattern})", fence.sample))
        return opener.then(self.choices.pick((Regex("", ""), self._character(), after))), fence.sample

    def _alternatives(self, depth: int) -> Regex:
        options = [self._sequence(depth) for _ in range(self.choices.pick((1, 1, 1, 2, 2, 3)))]
        return Regex("|".join(option.pattern for option in options), self.choices.pick(options).sample)

    def _sequence(self, depth: int) -> Regex:
        """One of its atoms cannot be left out, so it does not match the empty text."""
        sequence = Regex("", "")
        count = 1 + self.choices.below(2 + depth)
        sure = self.choices.below(count)
        for index in range(count):
            sequence = sequence.then(self._assertion(16))
            sequence = sequence.then(self._repeated(self._atom(depth), _SURE_REPEATS if index == sure else _REPEATS))
        return sequence.then(self._assertion(6))

    def _assertion(self, one_in: int) -> Regex:
        """Most often, nothing."""
        if not self.choices.one_in(one_in):
            return Regex("", "")
        if self.choices.one_in(2):
            return Regex(self.choices.pick(_ANCHORS), "")
        inside = Regex("", "")
        for _ in range(1 + self.choices.below(3)):
            inside = inside.then(self._repeated(self._character(self.choices.below(9)), _BOUNDED_REPEATS))
            inside = inside.then(Regex(self.choices.pick(("",) * 14 + ("|", "|") + _ANCHORS), ""))
        self.words += [inside.sample, inside.sample[:-1]]
        return Regex(self.choices.pick(("(?=", "(?!")) + inside.pattern + ")", "")

    def _repeated(self, atom: Regex, repeats: list[tuple[str, int]]) -> Regex:
        repeat, count = self.choices.pick(repeats, _ODD_REPEATS)
        return Regex(atom.pattern + repeat, atom.sample * count)

    def _atom(self, depth: int) -> Regex:
        sort = self.choices.below(12)
        if sort == 11 and depth > 0:
            inner = self._alternatives(depth - 1)
            return Regex(self.choices.pick(("(", "(?:", "(?i:", "(?s-i:")) + inner.pattern + ")", inner.sample)
        if sort == 10 and self.entries:
            name = self.choices.pick(list(self.entries))
            return Regex(f"(?&{name})", self.entries[name].sample)
        return self._class() if sort == 9 else self._character(sort)

    def _class(self) -> Regex:
        items = [self.choices.pick(_CLASS_ITEMS) for _ in range(2 + self.choices.below(3))]
        inside = "".join(item.pattern for item in items)
        if self.choices.one_in(4):
            return Regex(f"[^{inside}]", "\U0010ffff")
        if self.choices.one_in(4):
            return Regex(
                self.choices.pick((r"[{}\U000F0000--\p{{Co}}]", r"[\S\s--[^{}]]", "[{0}&&[{0}]]")).format(inside),
                items[0].sample,
            )
        return Regex(f"[{inside}]", self.choices.pick(items).sample)

    def _character(self, sort: int = 0) -> Regex:
        return self.choices.pick(_LITERALS if sort < 6 else _ESCAPES if sort == 6 else _CLASSES, _ODD_ATOMS)
