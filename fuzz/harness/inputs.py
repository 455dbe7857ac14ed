"""The three formats that the harnesses' inputs have (docs/harnesses.md)."""

import json
import random
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from gram.conformance.pair import as_utf8
from gram.conformance.trial import CUSTOM, Setup, Trial
from gram.fuzz.harness import header
from gram.language import Language, LanguageError, Rule
from gram.language_file import from_table, to_table

if TYPE_CHECKING:
    from gram.fuzz.generate.learning import Learner

_LONGEST_DICTIONARY_WORD = 64
_VARIANTS = "variants.json"


class InputFormat(Protocol):
    def files(self, guided: bool) -> dict[str, bytes]:
        """What a harness and its engine read from the job's folder, by name."""

    def trial(self, data: bytes) -> Trial: ...

    def encode(self, source: bytes) -> bytes: ...

    def seeds(self) -> list[bytes]: ...


class SourceInputs:
    """A header and a source, in one language."""

    def __init__(self, setup: Setup, folder: Path, made_up: int = 0) -> None:
        self._setup = setup
        self._folder = folder
        self._made_up = made_up if setup.folder != CUSTOM else 0

    @cached_property
    def variants(self) -> list[Setup]:
        """The first is the job's own setup. Each other is stored as options, or as a whole language with its name."""
        others = json.loads((self._folder / _VARIANTS).read_bytes())
        return [
            self._setup,
            *(Setup(from_table(it)) if "name" in it else replace(self._setup, options=it) for it in others),
        ]

    def files(self, guided: bool) -> dict[str, bytes]:
        from gram.description import describe
        from gram.fuzz.generate.vocabulary import Vocabulary

        others = self._accepted_variants() if self._setup.pair.search.varies_setup else []
        made_up = self._made_up_languages()
        vocabulary = Vocabulary(self._setup.language)
        languages = [self._setup.language, *(setup.language for setup in others), *made_up]
        files = {f"language-{n}": describe(language) for n, language in enumerate(languages)}
        files[_VARIANTS] = json.dumps([setup.options for setup in others] + [*map(to_table, made_up)]).encode()
        files |= {
            "header": header.tables(len(languages), len(made_up)),
            "dictionary": _dictionary(vocabulary.words()),
        }
        files |= {"guesses": b""} if self._setup.pair.search.guesses else {}
        return files | ({"guided": b"", "grammar": vocabulary.grammar()} if guided else {})

    def learned_files(self, learner: "Learner", inputs: Iterable[bytes]) -> dict[str, bytes]:
        from gram.fuzz.generate.learned_vocabulary import LearnedVocabulary

        learned = learner.learn(self.trial(data).source for data in chain(inputs, self.seeds()))
        vocabulary = LearnedVocabulary(self._setup.language, learned)
        return {"grammar": vocabulary.grammar(), "dictionary": _dictionary(vocabulary.dictionary())}

    def trial(self, data: bytes) -> Trial:
        first, second = (data + header.PLAIN)[: header.SIZE]
        trial = Trial(self.variants[header.variant_of(first, len(self.variants))], data[header.SIZE :])
        if self._setup.pair.utf8_only:
            trial = trial.with_source(as_utf8(trial.source))
        return _in_way(trial, second) if self._setup.pair.search.varies_setup else trial

    def encode(self, source: bytes) -> bytes:
        return header.PLAIN + source

    def seeds(self) -> list[bytes]:
        from gram.fuzz.generate.vocabulary import ordinary_sources

        return [self.encode(source) for source in ordinary_sources(self._setup.language)]

    def _accepted_variants(self) -> list[Setup]:
        from gram.c_lexer import compile_language

        compile_language(self._setup.language)
        own, variants = self._setup.options, []
        for overlay in header.overlays(self._setup.language):
            laid = {key: own.get(key, {}) | new if isinstance(new, dict) else new for key, new in overlay.items()}
            variants.append(replace(self._setup, options=own | laid))
        return [variant for variant in variants if _is_accepted(variant.language)]

    def _made_up_languages(self) -> list[Language]:
        """The same ones for each job on one language, and others for the next language."""
        from gram.fuzz.generate.made_up import make_up

        dice = random.Random(self._setup.folder)
        return list(islice(filter(_is_accepted, (make_up(dice).language() for _ in count())), self._made_up))


def _is_accepted(language: Language) -> bool:
    from gram.c_lexer import compile_language

    try:
        compile_language(language)
    except LanguageError:
        return False
    return True


class LanguageInputs:
    """A byte that picks a batch size and a path, then a recipe for a source and its language."""

    def files(self, guided: bool) -> dict[str, bytes]:
        from gram.fuzz.generate import recipe

        return {"dictionary": _dictionary(recipe.clause_starts())} | ({"guided": b""} if guided else {})

    def trial(self, data: bytes) -> Trial:
        from gram.fuzz.generate import recipe

        language, source = recipe.read(data[1:])
        return _in_way(Trial(Setup(language), source), data[0] if data else 0)

    def encode(self, source: bytes) -> bytes:
        from gram.fuzz.generate import recipe

        return b"\0" + recipe.for_source(source)

    def seeds(self) -> list[bytes]:
        from gram.fuzz.generate import recipe

        return [b"\0" + example for example in recipe.examples()]


class RegexInputs:
    """A pattern. conformance/checks/regex.c builds the same language around it."""

    def files(self, guided: bool) -> dict[str, bytes]:
        from gram.fuzz.generate.recipe_patterns import SYNTAX

        return {"dictionary": _dictionary(piece.encode() for piece in SYNTAX)}

    def trial(self, data: bytes) -> Trial:
        pattern = data.partition(b"\0")[0].decode(errors="replace")
        rule = Rule(name="R", regex=pattern, until="{n}" if "(?P<n>" in pattern else None)
        return Trial(Setup(Language(name=CUSTOM, patterns={"p": "[a-c]+|é"}, rule=(rule,))), data)

    def encode(self, source: bytes) -> bytes:
        return source

    def seeds(self) -> list[bytes]:
        return [
            rb"[a-z_]\w*",
            rb'"([^"\\]|\\.)*"',
            rb"(?i)0x[0-9a-f]{1,8}",
            rb'r(?P<n>#+)"',
            rb"\p{Lu}(?&p)?",
            rb"^[\w--\d]+(?!\.|a$)\b",
        ]


def _in_way(trial: Trial, byte: int) -> Trial:
    batch, path = header.WAYS[byte]
    return trial.with_setup(batch=batch, path=path)


def _dictionary(words: Iterable[bytes]) -> bytes:
    """Both engines read this form, and neither takes raw bytes."""
    fitting = (word for word in dict.fromkeys(words) if 0 < len(word) <= _LONGEST_DICTIONARY_WORD)
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in fitting).encode()
