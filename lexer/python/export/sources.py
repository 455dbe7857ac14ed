"""The C files of an export, as text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gram import _native, locations
from gram.c_lexer import compile_language
from gram.export.names import Namespace, c_string
from gram.language import Comments, Indentation, Language, LanguageError
from gram.reference.codes import BUILT_IN_KINDS

ABI_VERSION = "{}.{}".format(*divmod(_native.ABI_VERSION, 256))

_ARRAY_FILES = {
    "gram_lexer_keywords.c": "The keywords: their texts, and a static hash table or a trie.",
    "gram_lexer_groups.c": "The groups: their names, and a matrix with a bit for each group and keyword.",
    "gram_lexer_symbols.c": "The symbols: their texts, and a trie sorted for maximal munch.",
    "gram_lexer_automaton.c": "The rules, and the automaton that matches them.",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    prefix: str = "gram"  # Of every generated name, as in gram_language and GRAM_KEYWORD_FN.
    runtime: bool = True  # Whether the run time's sources are copied in.
    keep_case: bool = False  # Whether ids keep the case of their texts.

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z]\w*", self.prefix, re.ASCII):
            raise LanguageError(f"the prefix {self.prefix!r} must be an ASCII letter, then letters, digits and _")


def sources(language: Language, options: Options) -> dict[str, bytes]:
    """Every file of the export but the manifest."""
    runtime = _runtime_files()
    headers = b"".join(text for name, text in runtime.items() if name.endswith(".h"))
    runtime_names = re.findall(
        r"\b(?:gram_|GRAM_|Gram)\w+", re.sub(r"/\*.*?\*/|//.*?\n", "", headers.decode(), flags=re.S)
    )
    generated = _Generator(language, options, runtime_names).files()
    return {name: text.encode() for name, text in generated.items()} | (runtime if options.runtime else {})


def _runtime_files() -> dict[str, bytes]:
    """An export has them all in one folder, so each has a name of its own and is included by that alone."""
    return {path.name: path.read_bytes() for path in locations.c_files("runtime")}


class _Generator:
    def __init__(self, language: Language, options: Options, runtime_names: Iterable[str]) -> None:
        self.language = language
        self.names = Namespace(options.prefix, options.keep_case, runtime_names)
        self.prefix = self.names.prefix
        self.symbol = self.names.claim(f"{options.prefix}_language", "the language")
        self.callbacks = list(dict.fromkeys(rule.callback for rule in language.rule if rule.callback))
        # The tables must be those of a language whose callbacks are bound, whatever they are bound to.
        self.tables = compile_language(language, dict.fromkeys(self.callbacks, lambda match: None))

    def files(self) -> dict[str, str]:
        *arrays, scanners, declarations, initializer = self.tables.emit(self.symbol)
        for array in re.findall(r"(\w+)\[", declarations):
            self.names.claim(array, "one of the tables")
        include = '#include "gram_lexer_codes.h"\n'
        files = {
            "gram_lexer_config.h": self._header("CONFIG", "How comments and layout are set.", self._config()),
            "gram_lexer_codes.h": self._header("CODES", "The language, and the ids of what it holds.", self._codes()),
            "gram_lexer_language.c": self._banner("The language, and the tables of its other scanners.")
            + f"{include}\n{declarations}{scanners}\nconst GramLanguage {self.symbol} = {{{initializer}\n}};\n",
        }
        for (name, job), text in zip(_ARRAY_FILES.items(), arrays, strict=True):
            files[name] = self._banner(job) + include + text
        return files

    def _banner(self, job: str) -> str:
        name = c_string(self.language.name)
        return f"// Written by `gram export` from the language {name}. Run it again; do not edit.\n// {job}\n"

    def _header(self, title: str, job: str, sections: Iterable[str]) -> str:
        guard = self.names.claim(f"{self.prefix}_LEXER_{title}_H", "a header's guard")
        body = "\n".join(section for section in sections if section)
        return f"{self._banner(job)}#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n"

    def _codes(self) -> list[str]:
        refusal = f"these tables are for version {ABI_VERSION} of Gram's ABI and the run time is not; export again"
        built_in = len(BUILT_IN_KINDS)
        return [
            '#include "gram_lexer.h"\n',
            f'#if GRAM_ABI_VERSION != 0x{_native.ABI_VERSION:04X}U\n#error "{refusal}"\n#endif\n',
            '#ifdef __cplusplus\nextern "C" {\n#endif\n',
            f"extern const GramLanguage {self.symbol};\n",
            _section(
                "The program supplies these callbacks.",
                [
                    f"GramAction {self.names.function(name)}(GramMatch *match, void *context);"
                    for name in self.callbacks
                ],
            ),
            "#ifdef __cplusplus\n}\n#endif\n",
            self._built_in_kinds(),
            self._ids("token", "The kinds that rules give.", self.tables.kinds[built_in:], built_in),
            self._ids("keyword", "The `value` of a keyword's token.", self.tables.keywords),
            self._ids("group", "For gram_keyword_in_group.", list(self.tables.groups)),
            self._ids("symbol", "The `value` of a symbol's token.", self.language.symbols),
            _section("The `code` of a diagnostic.", [self._diagnostic(code) for code in _native.MESSAGES]),
        ]

    def _built_in_kinds(self) -> str:
        if self.prefix == "GRAM":
            lines = [f"// GRAM_TOKEN_{kind} = {number}" for number, kind in enumerate(BUILT_IN_KINDS)]
        else:
            lines = [f"#define {self.names.constant('token', kind)} GRAM_TOKEN_{kind}" for kind in BUILT_IN_KINDS]
        return _section("The built-in kinds, which gram_lexer.h defines.", lines)

    def _ids(self, category: str, title: str, texts: Sequence[str], first: int = 0) -> str:
        lines = []
        for number, text in enumerate(texts, first):
            name = self.names.constant(category, text, text.removeprefix("$") if category == "group" else text)
            lines.append(f"    {name} = {number}, // {c_string(text)}")
        return _section(title, lines and ["enum {", *lines, "};"])

    def _diagnostic(self, code: str) -> str:
        word = code.upper().replace("-", "_")
        return f"#define {self.names.constant('diagnostic', word)} GRAM_CODE_{word}"

    def _config(self) -> list[str]:
        language = self.language
        comments = language.comments or Comments()
        indentation = language.indentation or Indentation()
        return [
            "// These describe the tables, for a parser or an editor; changing them changes no token.\n"
            "// A list is an initializer that ends at a null pointer. A list of pairs has their halves in turn.\n",
            self._defines(
                "The language.",
                LANGUAGE_NAME=language.name,
                MULTIPLICITY=language.multiplicity,
                TABLES_ABI_VERSION=ABI_VERSION,
                NUMBER_OF_KINDS=len(self.tables.kinds),
                NUMBER_OF_KEYWORDS=len(self.tables.keywords),
                NUMBER_OF_GROUPS=len(language.groups),
                NUMBER_OF_SYMBOLS=len(language.symbols),
            ),
            self._defines(
                "Comments.",
                LINE_COMMENTS=comments.line,
                BLOCK_COMMENTS=sum(comments.block, ()),
                NESTED_COMMENTS=comments.nested,
                KEEP_COMMENTS=comments.keep,
            ),
            self._defines(
                "Indentation.",
                INDENTATION=language.indentation is not None,
                INDENTATION_MODE=indentation.mode,
                TAB_WIDTH=indentation.tab_width,
                CONSISTENT_TABS=indentation.consistent_tabs,
                INDENTATION_MAX_DEPTH=indentation.max_depth,
                BRACKETS=sum(indentation.brackets, ()),
                CONTINUATION=indentation.continuation,
            ),
        ]

    def _defines(self, title: str, **values: str | int | tuple[str, ...]) -> str:
        names = [self.names.claim(f"{self.prefix}_{key}", "a setting") for key in values]
        return _section(
            title, [f"#define {name} {_c_value(it)}" for name, it in zip(names, values.values(), strict=True)]
        )


def _section(title: str, lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in (f"// {title}", *lines)) if lines else ""


def _c_value(value: str | int | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return "{" + ", ".join([*map(c_string, value), "0"]) + "}"
    return c_string(value) if isinstance(value, str) else f"{value:d}"
