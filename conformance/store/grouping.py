"""Groups open cases by their likely cause. It is a guess that orders a person's work, and it excuses nothing.

A case is minimized, so taking any character out of it ends its difference. What marks a cause is a text that several
cases need and ordinary code does not hold:

    a rare character, or two in a row     `<BOM>{` and `<BOM>-`, or `[a?&` and `[a?*`
    a common one that upsets many things  the `]` of `]:a`, `]-` and `- ]`, which have many signatures

Of the cases that are left, those that a lexer rejects with the same words make a group.
"""

import re
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from gram.conformance.compare.differences import signatures
from gram.conformance.execute.lexers import Outcome
from gram.conformance.minimize.text import FILLERS
from gram.conformance.store.causes import Cause
from gram.conformance.store.status import Replay, gravity
from gram.conformance.trial import Trial
from gram.visible import decode, encode

LEAST_SIGNATURES = 6  # For a common character. A few are only as many faults that all need, say, a string.
MOST_IN_ONE_TEXT = 0.4  # Of its cases. If more of those with a `\` have `\<LF>`, that is the better guess.
LONGEST_SOURCE = 100

_ORDINARY = """name = f(1, "a\\n", "\\n", "") + ['a', '\\n', ''] # 0.0\n"""


@dataclass(frozen=True)
class Group:
    members: list[Replay]
    text: str = ""  # What they all need, if that is what groups them.
    rewrite: Cause | None = None  # It ends each one's difference, and leaves ordinary code alone.


def group_by_cause(
    replays: Sequence[Replay], run: Callable[[Trial], tuple[Outcome, Outcome]], seconds: float
) -> list[Group]:
    """The most urgent come first. What there is no time to try is left apart."""
    deadline = time.monotonic() + seconds
    by_subject: dict[Hashable, list[Replay]] = {}
    for it in replays:
        by_subject.setdefault((it.case.trial.setup.folder, it.case.trial.setup.pair), []).append(it)
    groups = []
    for left in by_subject.values():
        search = _Search(left, run, deadline)
        while group := search.largest_group(left):
            groups.append(group)
            left = [it for it in left if it not in group.members]
        groups += _by_message(left)
    return sorted(
        groups, key=lambda group: min((gravity(it.signature), it.case.folder, it.urgency) for it in group.members)
    )


class _Search:
    def __init__(self, replays: list[Replay], run: Callable[[Trial], tuple[Outcome, Outcome]], deadline: float) -> None:
        self._trials = {it.case.label: it.case.trial for it in replays}
        self._deadline = deadline
        self._signatures = cache(lambda label, source: signatures(*run(self._trials[label].with_source(source))))

    def largest_group(self, replays: list[Replay]) -> Group | None:
        holders: dict[str, list[Replay]] = {}
        for it in replays:
            if len(it.case.trial.source) <= LONGEST_SOURCE and not it.signature.startswith(("crash", "hang", "check")):
                for text in dict.fromkeys(_telling_texts(decode(it.case.trial.source))):
                    holders.setdefault(text, []).append(it)
        best, size = None, 1
        for text in sorted(holders, key=lambda text: (-len(holders[text]), len(text), text)):
            is_common = len(text) == 1 and text.isascii() and text.isprintable()
            longer = (len(holders[it]) for it in holders if text in it and it != text)
            if is_common and max(longer, default=0) > MOST_IN_ONE_TEXT * len(holders[text]):
                continue
            for new in _replacements(text) if len(holders[text]) > size else ():
                members = [it for it in holders[text] if self._ends(it, text, new)]
                if len(members) > size and (not is_common or len({it.signature for it in members}) >= LEAST_SIGNATURES):
                    rewrite = None if is_common else Cause("proposed", match=_as_regex(text), replace=_as_template(new))
                    best, size = Group(members, text, rewrite), len(members)
        return best

    def _ends(self, replay: Replay, text: str, new: str) -> bool:
        source = replay.case.trial.source.replace(encode(text), encode(new))
        return time.monotonic() < self._deadline and replay.signature not in self._signatures(replay.case.label, source)


def _telling_texts(source: str) -> Iterator[str]:
    """Shrinking leaves a filler wherever any character would do, so fillers alone tell nothing."""
    yield from (it for it in source if it not in FILLERS)
    twos = (source[at : at + 2] for at in range(len(source) - 1))
    yield from (it for it in twos if it not in _ORDINARY and not it.isalpha() and not set(it) <= set(FILLERS))


def _replacements(text: str) -> list[str]:
    """The gentlest first."""
    if len(text) == 2:
        return [*dict.fromkeys([*(it for it in text if it in FILLERS), "", *text])]
    return [" ", ""] if text.isspace() else ["", "a"]


def _as_regex(text: str) -> str:
    return "".join(re.escape(it) if it.isascii() and it.isprintable() else ascii(it)[1:-1] for it in text)


def _as_template(text: str) -> str:
    return text.replace("\\", r"\\").replace("\n", r"\n")


def _by_message(replays: list[Replay]) -> list[Group]:
    groups: dict[str, list[Replay]] = {}
    for it in replays:
        has_message = it.signature.startswith("rejected:") and not it.signature.endswith((":ERROR", ":exit-1"))
        groups.setdefault(it.signature if has_message else it.case.label, []).append(it)
    return [Group(members) for members in groups.values()]
