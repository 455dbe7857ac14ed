"""Session: describe a language in Python, and lex with it."""

import copy
from array import array
from collections.abc import Container, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from gram import _native, language_file
from gram._native import Diagnostic, Location, Token, Tokens
from gram.c_lexer import compile_language
from gram.callbacks import Action, Callback, Match
from gram.documents import Change, Document
from gram.flags import Flag
from gram.language import Language, LanguageError
from gram.language_warnings import warnings_of
from gram.records import Output
from gram.reference.unicode import fold_text
from gram.streams import Stream, Text, Verdict, as_bytes

if TYPE_CHECKING:
    from gram.reference.lexer import Lexer

__all__ = [
    "Action",
    "Change",
    "Diagnostic",
    "Document",
    "Flag",
    "LanguageError",
    "Location",
    "Match",
    "Session",
    "Stream",
    "Token",
    "Tokens",
    "Verdict",
]

Sequence.register(Tokens)


class Session:
    """A language in the making. It starts as the `gram` language with no keywords and no groups.

    Each method refuses what is wrong in itself. The language as a whole is judged when it is first used.
    """

    _table: language_file.Table  # The language, as a file would hold it.

    # Indexes of the table, so that no addition has to search it.
    _ids: dict[str, int]  # Of the keywords and the members of groups, by spelling.
    _declared: set[str]  # The spellings that did not come from a group.
    _unlisted: list[str]  # The members of groups that are not in `keywords`, in order of id.
    _symbols: set[str]
    _callback_names: set[str | None]

    # Made from the table when they are first needed.
    _language: Language | None
    _tables: _native.Tables | None
    _reference: "Lexer | None"

    def __init__(self, name: str, multiplicity: Literal["Many", "Some"] = "Many") -> None:
        self._callbacks: dict[str, Callback] = {}
        self._python_only: set[str] = set()
        changes = {"name": name, "multiplicity": multiplicity, "keywords": [], "groups": {}}
        table = language_file.to_table(language_file.load("gram")) | changes
        self._become(language_file.from_table(table))

    @classmethod
    def from_language(cls, language: Language) -> Self:
        session = cls(language.name)
        session._become(language)
        return session

    @classmethod
    def blank(cls, name: str) -> Self:
        """A session with every built-in scanner off, for a language made of rules."""
        return cls.from_language(language_file.from_table({"name": name}))

    @classmethod
    def load(cls, name_or_path: str | PathLike[str]) -> Self:
        """Starts from a shipped language, or from a language file."""
        where = name_or_path if isinstance(name_or_path, str) else Path(name_or_path)
        return cls.from_language(language_file.load(where))

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a language file. It holds the names of callbacks, to `bind` again after loading."""
        from gram.files import write_whole

        write_whole(Path(path).resolve(), language_file.dumps(self.portable_language).encode())

    def __copy__(self) -> Self:
        """Shares only the callbacks' functions, so a change to the copy leaves the original alone."""
        return copy.deepcopy(self, {id(callback): callback for callback in self._callbacks.values()})

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle, as for another process, builds its own lexers."""
        return vars(self) | {"_tables": None, "_reference": None}

    # Describing.

    def add_keyword(self, text: str) -> int:
        """Returns the keyword's id, which is the `value` of its tokens."""
        _check_text("keyword", text)
        spelling = self._spelling(text)
        if spelling in self._declared:
            raise LanguageError(f"the keyword {text!r} is a duplicate")
        self._declared.add(spelling)
        self._give_ids([text])
        # A file numbers the members of groups last. Writing them out keeps the ids in order of declaration.
        for keyword in self._unlisted:
            self._append("keywords", keyword)
        self._unlisted.clear()
        return self._ids[spelling]

    def add_group(self, name: str, members: Iterable[str]) -> int:
        """Returns the group's id. Members become keywords if they are not yet."""
        groups = self._table.setdefault("groups", {})
        _check_new("group", name, groups)
        texts = members if isinstance(members, str) else list(members)
        _check_types(groups={name: texts})
        groups[name] = texts
        self._give_ids(texts)
        self._changed()
        return len(groups) - 1

    def add_symbol(self, text: str) -> int:
        """Returns the symbol's index, which is the `value` of its tokens."""
        _check_new("symbol", text, self._symbols)
        self._symbols.add(text)
        return self._append("symbols", text)

    def add_rule(self, name: str, *, callback: Callback | str | None = None, **keys: Any) -> None:
        """`keys` are those of a [[rule]] table, such as `token`, `regex` and `priority`.

        A callback that is given by name exports as a C function of that name, and `bind` gives it a Python body.
        A function that is given here exists only in Python.
        """
        callback_name = self._name_for(callback, name) if callable(callback) else callback
        rule = {"name": name, "callback": callback_name, **copy.deepcopy(keys)}
        _check_types(rule=[rule])
        self._append("rule", rule)
        self._callback_names.add(callback_name)
        if callable(callback) and callback_name is not None:
            self._python_only.add(callback_name)
            self.bind(callback_name, callback)

    def add_skip(self, regex: str) -> None:
        """Adds a pattern for text that gives no token."""
        _check_types(skip=[regex])
        self._append("skip", regex)

    def add_pattern(self, name: str, regex: str) -> None:
        """Names a pattern, for others to use as `(?&name)`."""
        patterns = self._table.setdefault("patterns", {})
        _check_new("pattern", name, patterns)
        _check_types(patterns={name: regex})
        patterns[name] = regex
        self._changed()

    def configure(self, **options: Any) -> None:
        """Sets keys of a language file. A dict changes only the keys that it names; None turns a scanner off."""
        self._become(language_file.with_options(self.language, options))

    def bind(self, name: str, callback: Callback) -> None:
        """Gives the function that `tokenize` calls for the rules whose callback has this name."""
        if name not in self._callback_names:
            raise LanguageError(f"no rule has a callback named {name!r}")
        if not callable(callback):
            raise TypeError(f"the callback {name!r} must be a function, not {callback!r}")
        self._callbacks[name] = callback
        self._changed()

    # Using.

    def tokenize(
        self,
        source: Text,
        *,
        backend: Literal["c", "python"] = "c",
        context: object = None,
    ) -> Tokens:
        """Offsets count bytes of UTF-8, even for a str. Callbacks get `context` as `match.context`."""
        source = as_bytes(source)
        if backend == "c":
            return self._compiled().tokenize(source, context)
        if backend != "python":
            raise ValueError(f"backend must be 'c' or 'python', not {backend!r}")
        if self._reference is None:
            from gram.reference.lexer import Lexer

            self._reference = Lexer(self.language, self._checked_callbacks())
        return _wrap(self._reference.lex(source, context), source, tuple(self._reference.kinds), self.language)

    def stream(self, *, context: object = None) -> Stream:
        """For text that arrives in pieces. Later changes to the session do not reach it."""
        return Stream(self._compiled().stream(context))

    def document(self, source: Text = b"", *, context: object = None) -> Document:
        """For text that is edited. Later changes to the session do not reach it."""
        tables = self._compiled()
        document = Document(tables.document(context), tables.kinds)
        document.edit(0, 0, source)
        return document

    @property
    def language(self) -> Language:
        if self._language is None:
            self._language = language_file.from_table(self._table)
        return self._language

    @property
    def keywords(self) -> list[str]:
        """By id, with the members of groups."""
        return self._compiled().keywords

    @property
    def groups(self) -> dict[str, list[int]]:
        """The ids of each group's keywords."""
        return self._compiled().groups

    @property
    def dead_rules(self) -> list[str]:
        """The names of the rules that can never win."""
        return self._compiled().dead_rules

    @property
    def warnings(self) -> list[str]:
        """What is likely a mistake: a dead rule, a mode that nothing enters, an opener that a scanner outruns."""
        return warnings_of(self.language, self.dead_rules)

    @property
    def portable_language(self) -> Language:
        """The language, for a file or an export. Neither can hold a callback that was given as a function."""
        for rule in self.language.rule:
            if rule.callback in self._python_only:
                raise LanguageError(
                    f"the callback {rule.callback!r} exists only in Python; give the rule its name, "
                    f"as in callback={rule.callback!r}, and pass the function to session.bind"
                )
        return self.language

    def _become(self, language: Language) -> None:
        self._table = language_file.to_table(language)
        self._ids = _numbered(map(self._spelling, language.keywords))
        self._declared = set(self._ids)
        self._unlisted = []
        for members in language.groups.values():
            self._give_ids(members)
        self._symbols = set(language.symbols)
        self._callback_names = {rule.callback for rule in language.rule}
        self._changed()

    def _spelling(self, keyword: str) -> str:
        return fold_text(keyword) if self._table.get("keywords_ignore_case") else keyword

    def _give_ids(self, keywords: Iterable[str]) -> None:
        for keyword in keywords:
            if (spelling := self._spelling(keyword)) not in self._ids:
                self._ids[spelling] = len(self._ids)
                self._unlisted.append(keyword)

    def _append(self, key: str, item: object) -> int:
        items = self._table.setdefault(key, [])
        items.append(item)
        self._changed()
        return len(items) - 1

    def _changed(self) -> None:
        self._language = self._tables = self._reference = None

    def _compiled(self) -> _native.Tables:
        if self._tables is None:
            self._tables = compile_language(self.language, self._checked_callbacks())
        return self._tables

    def _checked_callbacks(self) -> dict[str, Callback]:
        return {name: _checked(name, callback) for name, callback in self._callbacks.items()}

    def _name_for(self, callback: Callback, rule: str) -> str:
        """A name for a function that no other callback has."""
        name = getattr(callback, "__name__", "")
        name = name if name.isascii() and name.isidentifier() else f"on_{rule}"
        while name in self._callback_names and not (name in self._python_only and self._callbacks[name] == callback):
            name += "_"
        return name


def _numbered(texts: Iterable[str]) -> dict[str, int]:
    return {text: index for index, text in enumerate(texts)}


def _check_types(**keys: Any) -> None:
    language_file.from_table({"name": "", **keys})


def _check_text(what: str, text: object) -> None:
    if not isinstance(text, str) or not text:
        raise LanguageError(f"a {what} must be a string that is not empty, not {text!r}")


def _check_new(what: str, text: object, taken: Container[str]) -> None:
    _check_text(what, text)
    if text in taken:
        raise LanguageError(f"the {what} {text!r} is a duplicate")


def _checked(name: str, callback: Callback) -> Callback:
    """Makes a wrong answer fail alike on both lexers."""

    def call(match: Match) -> Action | None:
        action = callback(match)
        if action is not None and not isinstance(action, Action):
            raise TypeError(f"the callback {name!r} must return an Action or None, not {action!r}")
        if not (isinstance(match.kind, str) and isinstance(match.length, int) and isinstance(match.value, int)):
            raise TypeError(f"the callback {name!r} must leave `kind` a string, and `length` and `value` integers")
        return action

    return call


def _wrap(output: Output, source: bytes, kinds: tuple[str, ...], language: Language) -> Tokens:
    """Gives the reference's output the interface of the C lexer's."""
    ids = _numbered(kinds)
    fields = array("I")
    for kind, start, length, line, column, flags, value, _ in output[0]:
        fields.extend((ids[kind], flags, start, length, line, column, value))
    literals = tuple(token[-1] for token in output[0])
    diagnostics = tuple(Diagnostic((*record, _native.MESSAGES[record[0]])) for record in output[1])
    tables = compile_language(Language(name=language.name, encoding=language.encoding, line_ends=language.line_ends))
    return tables.wrap(source, kinds, fields.tobytes(), literals, diagnostics)
