"""Fixes the fields of a pair as a run starts, by watching each side lex a few ordinary sources."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from gram.conformance.adapters.adapter import Report
from gram.conformance.adapters.sides import AdaptedSide
from gram.conformance.compare import json_form
from gram.conformance.execute.lexers import Failure, LoadedPair, open_lexer
from gram.conformance.execute.sandbox import Sandbox, open_sandbox
from gram.conformance.pair import FIELD_ALIASES, FIELDS, STATUS, Pair, ignored_fields
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.language import Language

# An ordinary source shows no diagnostic, so these are compared unless the user says otherwise.
_ALWAYS_GIVEN = frozenset(("start", "length", "diagnostics", "severity"))
SAMPLES = (b'[1, "a"]\n', b'name = f(1) + "text"\n', b"a", b"1", b'"a"')
MOST_HANGS = 2


@dataclass
class _Habits:
    """What one side was seen to give."""

    keys: set[str] = field(default_factory=set)
    gives_eof: bool = False
    ends_with_empty_token: bool = False
    trouble: str = ""  # Why some source gave no token.


def settle(
    pair: Pair, ignore: Collection[str], languages: Sequence[Language], spare: Iterator[bytes], timeout: float
) -> Pair:
    """Gives `pair` with its fields. `spare` sources serve a side that takes none of the usual ones."""
    ignored = ignored_fields(ignore)
    if required := ignored & {"start", "length"}:
        raise GramError(f"{min(required)} is required, and cannot be ignored")
    pair = pair.ignoring(ignored)
    trials = [Trial(Setup(language, pair=pair), source) for language in languages for source in samples_of(language)]
    with open_sandbox(pair, timeout) as sandbox:
        habits = [_watch(sandbox, side, trials) for side in (0, 1)]
        if not all(it.keys for it in habits):
            trials = [*trials[:1], *(trials[0].with_source(source) for source in spare)]
            habits = [it if it.keys else _watch(sandbox, side, trials) for side, it in enumerate(habits)]
    for side, impl in enumerate(pair.impls):
        if not habits[side].keys:
            raise GramError(f"{pair.name(side)} gave no token for any ordinary source. {habits[side].trouble}")
        if impl.startswith("lib:"):
            habits[side].keys |= habits[1 - side].keys & {"text"}
    _check_keys(pair, habits[0].keys, habits[1].keys, ignored)
    given = (habits[0].keys & habits[1].keys) | _ALWAYS_GIVEN
    rare = [name for name in pair.fields if name not in given]
    rare += [STATUS] if STATUS not in ignored and any(impl.startswith("cmd:") for impl in pair.impls) else []
    pair = pair.with_options(fields=tuple(name for name in pair.fields if name in given), rare_fields=tuple(rare))
    if any(it.gives_eof for it in habits) and not all(it.gives_eof or it.ends_with_empty_token for it in habits):
        return pair.with_options(ignore_kinds=tuple(sorted({*pair.ignore_kinds, "EOF"})))
    return pair


def samples_of(language: Language) -> list[bytes]:
    words = [*language.keywords[:2], *language.symbols[:4], *(rule.token for rule in language.rule[:8] if rule.token)]
    return [*SAMPLES, *([" ".join(words).encode()] if words else [])]


def _watch(sandbox: Sandbox, side: int, trials: list[Trial]) -> _Habits:
    habits, hangs = _Habits(), 0
    for trial in trials:
        seen = sandbox.call(trial, partial(_look, side))
        if isinstance(seen, Failure):
            hangs += seen.kind == "hang"
            seen = _Habits(trouble=f"{seen.kind} {seen.cause}\n{seen.detail}")
        habits.keys |= seen.keys
        habits.gives_eof |= seen.gives_eof
        habits.ends_with_empty_token |= seen.ends_with_empty_token
        if seen.trouble and not habits.trouble:
            habits.trouble = f"On {trial.source[:80]!r}: {seen.trouble.strip()}"
        if hangs >= MOST_HANGS:
            break
    return habits


def _look(side: int, loaded: LoadedPair, source: bytes) -> _Habits | Failure:
    """Runs in the sandbox."""
    outcome = loaded.run(side, source)  # This reports malformed tokens.
    lexer = loaded.lexer(side)
    if isinstance(outcome, Failure) and outcome.kind != "rejected":
        return outcome
    if isinstance(lexer, AdaptedSide):
        report = lexer.report(source)
    else:
        own = open_lexer(loaded.setup.pair.impls[side], loaded.setup)
        report = Report(list(json_form.objects(own.lex(source), source)))
    if isinstance(report, Failure):
        return report
    tokens = [item for item in report.items if "diagnostic" not in item]
    if not tokens:
        return _Habits(trouble=report.complaint or "")
    keys = {FIELD_ALIASES.get(key, str(key)) for token in tokens for key, value in token.items() if value is not None}
    last = tokens[-1]
    kind = dict(loaded.setup.pair.map_kinds).get(str(last.get("kind")), last.get("kind"))
    return _Habits(keys, kind == "EOF", last["length"] == 0 and last["start"] >= len(source))


def _check_keys(pair: Pair, reference: set[str], candidate: set[str], ignored: set[str]) -> None:
    if unknown := ignored - {*FIELDS, STATUS, "message"} - reference - candidate:
        key = "ignore" if pair.label else "--ignore"
        raise GramError(f"{key}: there is no field {min(unknown)!r}; the fields are {', '.join(FIELDS)}")
    complaints, names = [], []
    for side, own in enumerate((reference - candidate, candidate - reference)):
        if lone := [name for name in FIELDS if name in own - ignored - _ALWAYS_GIVEN]:
            complaints.append(f"only {pair.name(side)} gives {', '.join(lone)}")
            names += lone
    for side, own in enumerate((reference, candidate)):
        if strange := sorted(own - ignored - set(FIELDS)):
            complaints.append(f"{pair.name(side)} gives {', '.join(strange)}, which the JSON form lacks")
            names += strange
    if complaints:
        names = list(dict.fromkeys(names))
        advice = f"ignore = {json.dumps(names)}" if pair.label else f"--ignore {','.join(names)}"
        raise GramError(f"{'; '.join(complaints)}. To compare the rest, add: {advice}")
