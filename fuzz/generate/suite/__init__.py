"""A conformance suite for any implementation of a language. docs/suites.md says what it guarantees."""

from dataclasses import dataclass, field

from gram import _native
from gram.c_lexer import compile_language
from gram.fuzz.generate.suite import options
from gram.fuzz.generate.suite.packing import pack, piece_of, piece_of_probe
from gram.fuzz.generate.suite.probes import probes
from gram.fuzz.generate.suite.tracing import Tracer
from gram.language import Language

DEFAULT_TEXTS = 5000


@dataclass
class Suite:
    sources: list[bytes] = field(default_factory=list)
    guarantees: list[str] = field(default_factory=list)  # For the rules.
    texts: int = 0  # For the rules.
    unplaced: int = 0  # Of those, the ones that no source has in the state that they were made for.
    shown: list[str] = field(default_factory=list)  # The changes of an option that change some source's tokens,
    not_shown: list[str] = field(default_factory=list)  # and the others.


def generate(language: Language, most_texts: int = DEFAULT_TEXTS) -> Suite:
    tables, suite = compile_language(language), Suite()
    tracer = Tracer(language, tables)
    pieces = [piece_of(tracer, text) for text in options.boundaries(language) if text]
    if tracer.automaton:
        prefixes = tracer.prefixes()
        chosen, levels = probes(tracer.automaton, prefixes, most_texts)
        placed = [piece for it in chosen if (piece := piece_of_probe(tracer, it, prefixes[it.start]))]
        suite.guarantees = [level.guarantee for level in levels]
        suite.texts, suite.unplaced = len(chosen), len(chosen) - len(placed)
        pieces += placed
    suite.sources = [b"", *map(tracer.encode, pack(tracer, pieces))]
    _show_options(language, tables, suite)
    suite.sources = list(dict.fromkeys(suite.sources))
    return suite


def _show_options(language: Language, tables: _native.Tables, suite: Suite) -> None:
    """Adds a source for each change of an option that none shows yet, if it finds one."""
    expected = {source: tables.records(source) for source in suite.sources}
    candidates = {text: tables.records(text) for text in options.candidates(language)}
    for change, variant in options.variants(language):
        if all(variant.records(source) == output for source, output in expected.items()):
            text = next((text for text, output in candidates.items() if variant.records(text) != output), None)
            if text is None:
                suite.not_shown.append(change)
                continue
            expected[text] = candidates[text]
        suite.shown.append(change)
    suite.sources = list(expected)
