"""Shrinks a trial's source and setup in turn.

Every step keeps the identity of the failure: the trial has the same signature, at a place that nothing excuses.
So shrinking a new fault cannot end on a known one, as `"\\r"` otherwise would on `"\\a"`.
"""

import hashlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from gram import language_file
from gram.conformance.compare.differences import Difference, differences
from gram.conformance.execute.sandbox import Sandbox
from gram.conformance.minimize import table as tables
from gram.conformance.minimize.neighbours import learn_cover
from gram.conformance.minimize.text import SHORT, TextShrinker
from gram.conformance.store.cover import Cover
from gram.conformance.store.explain import Explainer, Explanation, Precedent
from gram.conformance.trial import CUSTOM, DEFAULT_BATCH, Setup, Trial
from gram.language import Language, LanguageError
from gram.language_file import Table
from gram.visible import decode, encode

DEFAULT_SECONDS = 20.0
MOST_REMEMBERED = 100_000


class _OutOfTimeError(Exception):
    pass


class Minimizer:
    """Remembers what it ran, so that the second input with the same fault costs little."""

    def __init__(self, sandbox: Sandbox, explainer: Explainer | None = None, *, keep_setup: bool = False) -> None:
        # Once there are none, every search gives what it has.
        self.seconds_left: Callable[[], float] = lambda: math.inf
        self.has_finished = True  # Whether the last `minimize` had time enough.
        self._keep_setup = keep_setup
        self._sandbox = sandbox
        self._explainer = explainer or Explainer()
        self._seen: dict[tuple[str, bytes], list[Difference]] = {}
        self._named: tuple[Setup | None, str] = (None, "")

    def minimize(
        self, trial: Trial, signature: str, seconds: float = DEFAULT_SECONDS, span: tuple[int, int] = (0, 0)
    ) -> Trial:
        """Gives the simplest trial found in `seconds` that has `signature`. `span` is the text to look at first."""
        search = _Search(trial, signature, self._unknown_differences, self._lateness(seconds))
        self.has_finished = False
        with self._impatient(trial, [signature]), suppress(_OutOfTimeError):
            search.narrow(*span)
            if self._keep_setup:
                search.shrink_source()
            else:
                search.shrink_all()
            self.has_finished = True
        return search.best

    def narrow(self, trial: Trial, difference: Difference) -> Trial:
        """Only the first, cheap step of `minimize`."""
        search = _Search(trial, difference.signature, self._unknown_differences, self._lateness(math.inf))
        with suppress(_OutOfTimeError):
            search.narrow(difference.lead, difference.end)
        return search.best

    def earlier_cause(self, trial: Trial, signature: str) -> tuple[Trial, Difference] | None:
        """For a minimized trial, another difference of which this one may only be an effect, and where that shows."""
        found = [] if signature.startswith("hang:") else self._unknown_differences(trial)
        if part := self._first_of_two_faults(trial, found):
            return part, self._unknown_differences(part)[0]
        # A wrong position upsets nothing else, so it explains nothing else.
        if not found or found[0].signature == signature or found[0].field in ("line", "column", "crash", "exception"):
            return None
        # Nor does one that even the empty source has, or every other fault would hide behind it.
        if any(it.signature == found[0].signature for it in self.differences(trial.with_source(b""))):
            return None
        return trial, found[0]

    def explain(self, trial: Trial) -> Explanation:
        return self._explainer.explain(trial, self.differences(trial), self.differences)

    def is_explained_by(self, trial: Trial, precedent: Precedent) -> bool:
        """Whether `trial` would be explained, if this were on record too."""
        explainer = self._explainer.copy()
        explainer.add(precedent)
        return not explainer.explain(trial, self.differences(trial), self.differences).unexplained

    def learn_cover(self, trial: Trial, seconds: float) -> Cover:
        has_one_language = trial.setup.folder == CUSTOM or trial.setup.pair.label
        others = map(language_file.load, () if has_one_language else language_file.SHIPPED)
        with self._impatient(trial, [it.signature for it in self.differences(trial)]):
            return learn_cover(
                replace(trial, timeout=None),
                self.differences,
                _families(trial.setup.language),
                others,
                self._lateness(seconds),
            )

    def differences(self, trial: Trial) -> list[Difference]:
        if self._named[0] is not trial.setup:
            self._named = (trial.setup, trial.with_source(b"").id)
        key = (self._named[1], hashlib.blake2b(trial.source, digest_size=16).digest())
        if key not in self._seen:
            if len(self._seen) >= MOST_REMEMBERED:
                self._seen.clear()
            self._seen[key] = differences(*self._sandbox.run(trial))
        return self._seen[key]

    def _lateness(self, seconds: float) -> Callable[[], bool]:
        deadline = time.monotonic() + seconds
        return lambda: time.monotonic() > deadline or self.seconds_left() <= 0

    def _unknown_differences(self, trial: Trial) -> list[Difference]:
        return self._explainer.unknown(trial, self.differences(trial))

    def _first_of_two_faults(self, trial: Trial, found: list[Difference]) -> Trial | None:
        """Two faults that touch make a signature of their own. Cut apart, each half still has one."""
        if _cuts_differently(found) and len(trial.source) <= SHORT:
            for cut in range(1, len(trial.source)):
                halves = trial.with_source(trial.source[:cut]), trial.with_source(trial.source[cut:])
                if all(_cuts_differently(self._unknown_differences(half)) for half in halves):
                    return halves[0]
        return None

    @contextmanager
    def _impatient(self, trial: Trial, signatures: list[str]) -> Iterator[None]:
        """Waiting out the whole timeout at every try would leave a hang hardly shrunk."""
        timeout, seen = self._sandbox.timeout, self._seen
        try:
            if any(it.startswith("hang:") for it in signatures):
                for _ in range(2):  # The first run also loads the lexers.
                    started = time.monotonic()
                    self._sandbox.run(trial.with_source(b""))
                self._sandbox.timeout, self._seen = min(timeout, 0.05 + 10 * (time.monotonic() - started)), {}
            yield
        finally:
            self._sandbox.timeout, self._seen = timeout, seen


def _cuts_differently(found: list[Difference]) -> bool:
    return bool(found) and found[0].stream == "tokens" and found[0].field in ("kind", "start", "length")


class _Search:
    def __init__(
        self, trial: Trial, signature: str, run: Callable[[Trial], list[Difference]], is_late: Callable[[], bool]
    ) -> None:
        self.best = trial
        self._signature = signature
        self._run = run
        self._is_late = is_late

    def shrink_all(self) -> None:
        before = None
        while before != self.best:
            before = self.best
            self._drop_settings()
            self.shrink_source()
            self._shrink_on_scalar_path()
            self._shrink_language_texts()

    def _adopt(self, trial: Trial) -> bool:
        if self._is_late():
            raise _OutOfTimeError
        if not any(difference.signature == self._signature for difference in self._run(trial)):
            return False
        self.best = trial
        return True

    def narrow(self, start: int, end: int) -> None:
        """Cuts away other text first, where another fault with the same signature might draw the search off."""
        source = self.best.source
        line_start = source.rfind(b"\n", 0, start) + 1
        spans = ((start, end), (start, end + 8), (line_start, end), (line_start, end + 8), (0, end), (0, end + 8))
        if end > 0:
            any(self._adopt(self.best.with_source(source[first:last])) for first, last in spans)

    def shrink_source(self) -> None:
        shrinker = TextShrinker(decode(self.best.source), self._adopt_text, _families(self.best.setup.language))
        try:
            shrinker.shrink()
        finally:  # It also tries texts that it does not keep.
            self.best = self.best.with_source(encode(shrinker.text))

    def _shrink_on_scalar_path(self) -> None:
        """The vector path keeps simple text from a faulty scanner, so the fault seems to need one detour or another."""
        before = self.best
        can_change = before.setup.pair.search.varies_setup and before.setup.path != "scalar"
        if can_change and self._adopt(before.with_setup(path="scalar")):
            self.shrink_source()
            if len(self.best.source) == len(before.source):
                self.best = before

    def _adopt_text(self, text: str) -> bool:
        return self._adopt(self.best.with_source(encode(text)))

    def _drop_settings(self) -> None:
        if self.best.setup.check is not None:
            self._adopt(self.best.with_setup(check=None))
        if self.best.setup.path is not None:
            self._adopt(self.best.with_setup(path=None))
        for batch in (DEFAULT_BATCH, 0, 1, 2):
            if batch == self.best.setup.batch or self._adopt(self.best.with_setup(batch=batch)):
                break
        tables.without_needless_parts(self.best.setup.options, self._adopt_options)
        if self.best.setup.base.name == CUSTOM:
            self._keep_one_rule()
            tables.without_needless_parts(language_file.to_table(self.best.setup.base), self._adopt_language)

    def _keep_one_rule(self) -> None:
        """A rule cannot leave its mode, nor the rule that enters the mode go, one step at a time."""
        table = language_file.to_table(self.best.setup.base)
        rules = table.get("rule", [])
        alone = ({key: rule[key] for key in rule if key not in ("modes", "push", "pop")} for rule in rules)
        if len(rules) > 1 and any("modes" in rule for rule in rules):
            any(self._adopt_language(table | {"rule": [rule]}) for rule in alone)

    def _shrink_language_texts(self) -> None:
        if self.best.setup.base.name == CUSTOM:
            table = language_file.to_table(self.best.setup.base)
            self._adopt_language(tables.with_simpler_texts(table, self._adopt_language))

    def _adopt_options(self, options: Table) -> bool:
        return self._adopt_setup(lambda setup: replace(setup, options=options))

    def _adopt_language(self, table: Table) -> bool:
        return self._adopt_setup(lambda setup: replace(setup, base=language_file.from_table(table)))

    def _adopt_setup(self, change: Callable[[Setup], Setup]) -> bool:
        try:
            setup = change(self.best.setup)
            setup.language  # noqa: B018 - a table with a part missing may be no language at all.
        except LanguageError:
            return False
        return self._adopt(Trial(setup, self.best.source))


def _families(language: Language) -> list[Sequence[str]]:
    """Lists of words that play the same part."""
    keywords = {*language.keywords, *(word for group in language.groups.values() for word in group)}
    tokens = [rule.token for rule in language.rule if rule.token]
    return [sorted(keywords), language.symbols, tokens, _openers(language)]


def _openers(language: Language) -> list[str]:
    """The texts that start a match with a body, in which one fault can show behind any of them."""
    openers = []
    if comments := language.comments:
        openers += [*comments.line, *(opener for opener, _ in comments.block)]
    if strings := language.strings:
        openers += [*strings.quotes, *(quote * 3 for quote in strings.quotes if strings.triple)]
    if language.indentation and language.indentation.continuation:
        openers.append(language.indentation.continuation)
    return openers
