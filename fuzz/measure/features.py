"""Finds what each trial does in the two lexers: its branches, boundaries, counts and sequences of output."""

import ctypes
import itertools
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gram.conformance.compare import json_form
from gram.conformance.compare.records import named
from gram.conformance.execute.lexers import Failure, LoadedPair, Outcome
from gram.conformance.store.runner import all_give, declare_alike
from gram.conformance.trial import Trial
from gram.errors import GramError
from gram.fuzz.measure import probes
from gram.fuzz.measure.lexer_copy import REFERENCE, LexerCopy

_FLAGS = ("-DNDEBUG", "-fsanitize-coverage=trace-pc-guard,trace-cmp,no-prune", "-fno-sanitize-link-runtime")
_SECONDS_TO_HANG = 120
_EDGES_PER_PROBE = 100  # A probe of the reference stands for about as much time as this many edges of C.


class Measure(NamedTuple):
    """What a trial adds to the baseline, and its price."""

    features: frozenset[int]
    size: int  # Bytes of its source and expectation.
    work: int  # In edges of C.


def prepare(copy: LexerCopy) -> None:
    """Builds both lexers with probes."""
    shutil.copyfile(Path(__file__).with_suffix(".c"), copy.folder / "features.c")
    copy.build(_FLAGS, copy.compile(["features.c"], ["-O2"]))
    places = itertools.count()
    for name in copy.sources(REFERENCE, "*.py"):
        path = copy.folder / name
        path.write_text(probes.instrument(path.read_text("utf-8"), places), "utf-8")


def measure(copy: LexerCopy, baseline: Sequence[Trial], trials: Sequence[Trial]) -> list[Measure | None]:
    """Gives None for a trial on which the lexers differ, crash or hang. Neighbours should share their setup."""
    with copy.sandbox(timeout=_SECONDS_TO_HANG) as sandbox:
        answers = (sandbox.call(trial.with_setup(check=None), _measure) for trial in (*baseline, *trials))
        known: set[int] = set()
        for it in itertools.islice(answers, len(baseline)):
            if isinstance(it, Failure):
                raise GramError(f"the accepted cases did not run; try `gram conform`. {it.kind} {it.cause} {it.detail}")
            known |= it.features if it else set()
        return [it._replace(features=it.features - known) if isinstance(it, Measure) else None for it in answers]


# The rest runs in the sandbox.

_of_opening: WeakKeyDictionary[LoadedPair, Measure] = WeakKeyDictionary()


def _measure(loaded: LoadedPair, source: bytes) -> Measure | None:
    _take()
    if any(isinstance(it, Failure) and it.kind == "too-large" for it in map(loaded.lexer, (1, 0))):
        return Measure(frozenset(), 0, 0)  # The lexers are not compared on it (12.13).
    opening = _of_opening.setdefault(loaded, _take())
    outcome = loaded.run(0, source)
    if not (all_give(outcome, (1,), loaded, source) and declare_alike(loaded)):
        return None
    lexing = _take()
    # How often the table compiler's loops go round says only how large the language is.
    features = lexing.features.union(it for it in opening.features if it >> probes.SORT_SHIFT != probes.COUNT)
    size = len(source) + len(json_form.dumps(outcome, source))
    return Measure(features | _output_features(loaded.setup.folder, outcome), size, opening.work + lexing.work)


def _take() -> Measure:
    """Gives the features and the work since the last call."""
    from gram import _native

    library = ctypes.CDLL(_native.__file__)
    in_c = (ctypes.c_uint32 * library.gram_take_features()).in_dll(library, "gram_features")[:]
    edges = ctypes.c_uint64.in_dll(library, "gram_work")
    taken = Measure(frozenset(probes.seen.union(in_c)), 0, edges.value + _EDGES_PER_PROBE * next(probes.work))
    edges.value, probes.seen, probes.work = 0, set(), itertools.count()
    return taken


def _output_features(folder: str, outcome: Outcome) -> set[int]:
    """In each language: a kind with its flags, a keyword or symbol, and a pair of neighbouring kinds or codes."""
    if isinstance(outcome, Failure):
        return set()
    tokens, diagnostics = named(outcome)
    events: list[object] = [(token.kind, token.flags, token.value) for token in tokens]
    in_order = sorted([it.outline for it in tokens] + [it.outline for it in diagnostics], key=lambda it: it[1])
    events += itertools.pairwise(name for name, _, _ in in_order)
    return {probes.OUTPUT << probes.SORT_SHIFT | zlib.crc32(repr((folder, it)).encode()) >> 4 for it in set(events)}
