"""What a language's sources are made of, right and nearly right: the engines' dictionary, the mutator's grammar, and
the seeds."""

import string
from collections.abc import Iterator

from gram.fuzz.generate import edges, grammar
from gram.fuzz.generate.edges import BLANKS, BLOCK_RUNS, ILL_FORMED, LINE_ENDS, ODD_CHARACTERS
from gram.fuzz.generate.grammar import Choice, Part, maybe, some, weighted
from gram.fuzz.generate.rule_texts import RuleTexts
from gram.language import Comments, Identifiers, Language, Numbers, Strings
from gram.reference import name_scanner, unicode

_LETTERS: list[Part] = list(string.ascii_letters + "_")
_DIGITS: list[Part] = list("0001" + string.digits)
_HEX_DIGITS: list[Part] = list("00ff" + string.hexdigits)
_PUNCTUATION: list[Part] = list(string.punctuation)
_SPLICE: Part = ("\\", maybe(BLANKS, 4), LINE_ENDS)


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.comments = language.comments or Comments()
        self.keywords = [*language.keywords, *(member for group in language.groups.values() for member in group)]
        self.rules = RuleTexts(language)
        # What may stand anywhere, and upsets any token that it stands in.
        self.stray = weighted(
            (4, ODD_CHARACTERS),
            (4, [*ILL_FORMED]),
            (4, LINE_ENDS),
            (2, BLANKS),
            (2, _PUNCTUATION),
            (2, _SPLICE),
            (1, "\\"),
            (1, [text for text in (*language.line_ends, *(language.whitespace or "")) if not text.isascii()]),
        )

    def words(self) -> Iterator[bytes]:
        """The language's own texts, for a dictionary."""
        language = self.language
        texts = [*self.keywords, *language.symbols, *self.comments.line, *self.rules.examples()]
        texts += [marker for pair in self.comments.block for marker in pair]
        if strings := language.strings:
            texts += [prefix + quote for prefix in ("", *prefixes(strings)) for quote in quotes(strings)]
            texts += ["\\" + key for key in (*strings.escapes, *strings.skip_escapes)]
            texts += [f"\\{letter}{{" for letter in strings.braced_escapes]
        if numbers := language.numbers:
            texts += suffixes(numbers)
        if language.indentation:
            texts += [language.indentation.continuation + "\n", "\n ", "\n\t", "\n    "]
        texts += [*edges.COMMON_WORDS, "\r\n", "\\\n", "\ufeff"]
        return (text.encode() for text in texts)

    def grammar(self) -> bytes:
        return grammar.serialize(self.roots())

    def roots(self) -> list[Choice]:
        """Those of mutator/draft.h."""
        language = self.language
        name, escape = self._name(), self._escape(language.strings or Strings())
        symbols: list[Part] = list(language.symbols)
        number = self._number(language.numbers or Numbers())
        last_in_line = self.rules.last_tokens(language.newline_after)
        token = weighted(
            (8 if language.numbers else 1, number),
            (8 if language.strings else 1, self._string(language.strings or Strings(), escape)),
            (5 if language.identifiers else 1, name),
            (3, self._keyword()),
            (3, symbols and [symbols, symbols, (symbols, symbols)]),
            (4, self._comment()),
            (2, self.stray),
            (16, self.rules.tokens(weighted((4, self.stray), (2, escape), (1, number)))),
            (2, last_in_line and [(last_in_line, maybe(self._comment()), maybe(LINE_ENDS))]),
        )
        markers: list[Part] = list(self.words())
        piece = weighted((6, self.stray), (2, escape), (2, _DIGITS), (2, _LETTERS), (3, markers), (1, name))
        gap = weighted((5, " "), (2, ""), (2, LINE_ENDS), (1, some(BLANKS)))
        indent = weighted((3, ""), (5, some(" ")), (2, some("\t")), (3, some(BLANKS, 3)), (1, " " * 8), (1, " " * 7))
        lines = some(self._line(indent, token), 4)
        filler = Choice("   a\n")
        return [token, piece, gap, lines, filler, self._nests()]

    def _name(self) -> Part:
        options = self.language.identifiers or Identifiers()
        if options.unicode == "c11":
            boundaries = name_scanner.C11_START + name_scanner.C11_CONTINUE
        else:
            version = "xid" if options.unicode == "none" else options.unicode
            boundaries = unicode.xid_members(version, start=True) + unicode.xid_members(version, start=False)
        boundaries += self.rules.parse(options.unicode_start).first + self.rules.parse(options.unicode_continue).first
        codes = edges.range_edges(boundaries)
        edge: list[Part] = [chr(code) for code in codes]
        escaped = [*codes, *edges.ESCAPED_CODES] if options.universal_names else []
        character = weighted(
            (4, _LETTERS),
            (1, _DIGITS),
            (3, edge),
            (1, ODD_CHARACTERS),
            (1, list(options.extra_start + options.extra_continue)),
            (2, [_unicode_escape(code) for code in escaped]),
            (1, [f"\\u{{{code:x}}}" for code in escaped if options.universal_braces]),
        )
        # There are thousands of edges, so they come many at a time too.
        return weighted((3, some(character, 3)), (1, some((edge, maybe(edge), " "), 6)))

    def _keyword(self) -> list[Part]:
        """Keywords, and names that a hash or a comparison may take for them."""
        if not self.keywords:
            return []
        exact: list[Part] = list(self.keywords)
        missed: list[Part] = []
        for word in self.keywords[:200]:
            other_cases: list[Part] = [word.upper(), word.title(), word.replace("s", "ſ").replace("k", "\u212a")]
            changed: list[Part] = [(word[:at], _LETTERS, word[at + 1 :]) for at in range(len(word))]
            split: list[Part] = [(word[:at], self.stray, word[at:]) for at in range(len(word))]
            missed += [other_cases, changed, changed, split, word[:-1], (word, [_LETTERS, _DIGITS, ODD_CHARACTERS])]
        return [exact, missed]

    def _number(self, options: Numbers) -> Part:
        separator = maybe(options.separator or "_", 12)
        digits, hex_digits = (some((digit, separator), 3) for digit in (_DIGITS, _HEX_DIGITS))
        sign: list[Part] = ["", "+", "-", "-"]

        def exponent(letters: str, values: list[int]) -> Part:
            value = weighted((6, [str(value) for value in values]), (5, digits), (1, ""))
            return (list(letters), sign, maybe("0", 8), value)

        def integer(letters: str, form: str, digit: Part) -> Part:
            edge: list[Part] = [format(value, form) for value in edges.INTEGERS]
            body = weighted((4, edge), (6, some((digit, separator), 3)), (1, ""), (1, (digit, _DIGITS)))
            return (("0", list(letters)) if letters else "", separator, maybe(some("0"), 6), body)

        mantissa: list[Part] = [digits, (digits, ".", digits), (digits, "."), (".", digits), (some(_DIGITS, 16), ".")]
        hex_mantissa: list[Part] = [edges.HEX_MANTISSAS, (maybe(hex_digits), maybe("."), maybe(hex_digits))]
        body = weighted(
            (4, integer("", "d", _DIGITS)),
            (2, integer("xX", "x", _HEX_DIGITS)),
            (1, integer("oO", "o", list(string.octdigits))),
            (1, ("0", integer("", "o", list(string.octdigits)))),
            (1, integer("bB", "b", ["0", "1"])),
            (5, (mantissa, maybe(exponent("eE", edges.DECIMAL_EXPONENTS)))),
            (1, edges.hard_floats()),
            (3, ("0", ["x", "X"], hex_mantissa, weighted((5, exponent("pP", edges.BINARY_EXPONENTS)), (1, "")))),
        )
        tail = weighted((12, ""), (5, list(suffixes(options))), (1, _LETTERS), (1, some(".")), (1, self.stray))
        tail = weighted((3, tail), (1, some([_LETTERS, _DIGITS]))) if options.any_suffix else tail
        return (maybe("-", 3 if options.minus else 16), body, tail)

    def _escape(self, options: Strings) -> Part:
        surrogate: list[Part] = [_unicode_escape(code) for code in (*edges.SURROGATE_EDGES, 0xD83D, 0xDE00)]
        codes = edges.ESCAPED_CODES
        limits = (*codes, options.braced_limit, options.braced_limit + 1)
        digits: list[Part] = [[format(code, form) for code in limits for form in "xxo"], some([_HEX_DIGITS, "_"]), ""]
        braced = ("{", maybe(some("0"), 6), digits, weighted((7, "}"), (1, "")))
        return weighted(
            (3, ("\\", list(options.escapes))),
            (2, ("\\", [_LETTERS, _PUNCTUATION, self.stray, self.stray])),
            (1, ("\\", LINE_ENDS)),
            (3, ("\\", [some(_DIGITS, 3), "255", "256", "377", "400", "777"])),
            (2, ("\\x", [some(_HEX_DIGITS), [f"{code:02x}" for code in codes]])),
            (1, ("\\x", maybe(some("0", 6), 4), [f"{value:x}" for value in edges.INTEGERS], maybe(some(_HEX_DIGITS)))),
            (2, [_unicode_escape(code) for code in codes]),
            (1, [f"\\U{code:08X}" for code in codes]),
            (2, (surrogate, maybe(surrogate))),
            (1, ("\\", ["u", "U"], maybe(some(_HEX_DIGITS, 4)))),
            (4, [("\\", letter, braced) for letter in options.braced_escapes]),
            (2, [("\\", key, maybe(some([BLANKS, LINE_ENDS]))) for key in options.skip_escapes]),
            (1, ("\\N", ["", "{", "{}", ("{", some([_LETTERS, _DIGITS, " ", "-"]), ["}", "}", self.stray])])),
        )

    def _string(self, options: Strings, escape: Part) -> Part:
        prefix = weighted((4, ""), (4, list(prefixes(options))), (1, _LETTERS))
        forms: list[Part] = []
        for quote in quotes(options):
            inner_quote = (maybe("\\"), some(quote[0]))
            body = some(weighted((4, _LETTERS), (9, escape), (3, self.stray), (1, inner_quote), (1, _DIGITS)))
            closer = weighted((12, quote), (1, quote[1:]))
            forms.append((quote, maybe(BLOCK_RUNS, 8), weighted((7, body), (1, "")), closer))
        return (prefix, forms, maybe(self.rules.matches(options.suffix), 3))

    def _comment(self) -> list[Part]:
        text, run = weighted((2, _LETTERS), (1, " "), (1, LINE_ENDS), (5, self.stray)), maybe(BLOCK_RUNS, 3)
        forms: list[Part] = [(opener, run, maybe(some(text)), LINE_ENDS) for opener in self.comments.line]
        for opener, closer in self.comments.block:
            block = Choice()
            inside = weighted((5, text), (1, block), (3, [opener, opener[0], opener[-1], closer[0], closer[-1]]))
            block.options = [
                (opener, run, weighted((3, some(inside)), (1, "")), weighted((9, closer), (1, closer[:-1])))
            ]
            forms += [block, block]
        return forms

    def _line(self, indent: Part, token: Part) -> Part:
        layout = self.language.indentation
        brackets: list[Part] = [bracket for pair in layout.brackets for bracket in pair] if layout else []
        continuation = (layout.continuation if layout else "") or "\\"
        content = weighted((8, "x"), (2, ""), (2, token), (2, brackets), (1, self._comment()))
        return (indent, content, maybe(continuation, 6), weighted((11, LINE_ENDS), (1, "")))

    def _nests(self) -> Choice:
        layout, strings = self.language.indentation, self.language.strings
        pairs: list[tuple[Part, Part]] = [*self.comments.block, *(layout.brackets if layout else ()), ("(", ")")]
        pairs += [pair for mode in self.language.modes.values() for pair in mode.brackets]
        pairs += [(quote, quote) for quote in (quotes(strings) if strings else ())] + self.rules.nests()
        return Choice((Choice([opener]), Choice([closer])) for opener, closer in pairs)


def ordinary_sources(language: Language) -> list[bytes]:
    """A few lines such as anyone would write in the language."""
    words = [*language.keywords[:2], *language.symbols[:4], *RuleTexts(language).examples()[:12]]
    literals = ["name"] * bool(language.identifiers) + ["42", "3.5"] * bool(language.numbers)
    literals += [f"{quote}text{quote}" for quote in language.strings.quotes] if language.strings else []
    sources = [" ".join(words) + "\n", " ".join(literals) + "\n"]
    if comments := language.comments:
        sources += [f"{opener} note\n" for opener in comments.line[:1]]
        sources += [f"{opener} note {closer}\n" for opener, closer in comments.block[:1]]
    if language.indentation:
        indent = "\t" if language.indentation.mode == "tabs" else "    "
        sources.append(f"a\n{indent}b\nc\n")
    return [source.encode() for source in dict.fromkeys(sources)]


def quotes(options: Strings) -> list[str]:
    return [*options.quotes, *options.character_quotes, *(quote * 3 for quote in options.quotes if options.triple)]


def prefixes(options: Strings) -> tuple[str, ...]:
    return options.prefixes + options.raw_prefixes + options.bytes_prefixes + options.narrow_prefixes


def suffixes(options: Numbers) -> tuple[str, ...]:
    return options.integer_suffixes + options.float_suffixes + options.imaginary_suffixes + options.may_touch


def _unicode_escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
