"""Learns what a case covers, by running the neighbours of its input: each with one text replaced, or one put in."""

import itertools
import random
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from gram.conformance.compare.differences import Difference
from gram.conformance.minimize.text import FAMILIES, FILLERS, MANY
from gram.conformance.store.cover import Cover, Pattern, Place, group_of
from gram.conformance.trial import Trial
from gram.language import Language
from gram.visible import decode, encode

ASCII = tuple(map(chr, range(0x80)))
LEAST_RUN = 8  # So many of one character are one place.
MOST_PLACES = 40  # With more, a case covers only its own text.
SMALL_GROUP = 24  # Every member of such a group is tried.
GROUP_SAMPLES = 6
COMBINATIONS = 200  # Of the texts that each diverged alone, so many are tried together.


class _OutOfTimeError(Exception):
    pass


def learn_cover(
    trial: Trial,
    run: Callable[[Trial], list[Difference]],
    families: Sequence[Sequence[str]],
    other_languages: Iterable[Language],
    is_late: Callable[[], bool],
) -> Cover:
    """`families` holds lists of words that play one part, such as keywords. When time is up, it covers less."""
    search = _Search(trial, run, families, is_late)
    exact = Cover.of_text(decode(trial.source), list(search.signatures), trial.setup.folder)
    languages = set(exact.languages)
    with suppress(_OutOfTimeError):
        search.learn()
        others = (trial.with_setup(base=language) for language in other_languages)
        languages.update(other.setup.folder for other in others if search.run(other) == search.signatures)
    return Cover(exact.signatures, tuple(sorted(languages)), tuple(search.patterns()) or exact.patterns)


class _Search:
    def __init__(
        self,
        trial: Trial,
        run: Callable[[Trial], list[Difference]],
        families: Sequence[Sequence[str]],
        is_late: Callable[[], bool],
    ) -> None:
        self.signatures = {it.signature for it in run(trial)}
        self._trial, self._run, self._families, self._is_late = trial, run, families, is_late
        self._units: list[tuple[str, int]] = []  # The input, place by place: a text, and how often it stands there.
        self._cut: tuple[int, int] | None = None
        self._gaps: dict[int, str] = {}
        self._variants: list[tuple[Place, ...]] = []

    def patterns(self) -> list[Pattern]:
        return [Pattern(places, self._cut, self._gaps) for places in self._variants] if self._cut else []

    def learn(self) -> None:
        """Each step adds to the patterns only what it has finished checking."""
        self._units = self._split(decode(self._trial.source))
        if not 0 < len(self._units) <= MOST_PLACES:
            return
        own = tuple(_place([text], count) for text, count in self._units)
        self._variants = [own]
        self._cut = self._find_cut()
        self._open_gap(0)
        self._open_gap(len(own))
        wide = tuple(self._widen(at) for at in range(len(own)))
        if self._always_diverges(wide):
            self._variants = [wide]
        else:  # As for one float that is rounded wrongly: `1e23` and `2e23` and `1e25` diverge, and `2e25` need not.
            self._variants += [(*own[:at], it, *own[at + 1 :]) for at, it in enumerate(wide) if it != own[at]]
        self._try_twins(wide if self._variants == [wide] else own)
        for at in range(1, len(own)):
            self._try_gap(at, wide)

    def run(self, trial: Trial) -> set[str]:
        if self._is_late():
            raise _OutOfTimeError
        return {it.signature for it in self._run(trial)}

    def _outcome(self, texts: Iterable[str]) -> set[str]:
        source = encode("".join(texts))
        return self.run(self._trial.with_source(source)) if self._trial.setup.pair.admits(source) else set()

    def _texts(self, changes: dict[int, str]) -> list[str]:
        return [changes.get(at, text) * count for at, (text, count) in enumerate(self._units)]

    def _diverges(self, texts: Iterable[str]) -> bool:
        return self._outcome(texts) == self.signatures

    def _relatives(self, text: str) -> list[str]:
        return [word for family in self._families if text in family for word in family if word != text]

    def _split(self, text: str) -> list[tuple[str, int]]:
        """A word is one place if a relative of it diverges too."""
        words = {word for family in self._families for word in family if len(word) > 1 and word in text}
        words = {it for it in words if any(self._diverges(text.replace(it, new)) for new in self._relatives(it))}
        choices = "".join(f"|{re.escape(word)}" for word in sorted(words, key=len, reverse=True))
        units = re.finditer(rf"(?s)(.)\1{{{LEAST_RUN - 1},}}+{choices}|.", text)
        return [(it[1], len(it[0])) if it[1] else (it[0], 1) for it in itertools.islice(units, MOST_PLACES + 1)]

    def _find_cut(self) -> tuple[int, int] | None:
        r"""The fewest places without which the lexers agree, from the inside if that can be.

        So `"\a"` loses its backslash and stays a string. Without a quote, no other fault in it could show.
        """
        texts, size = self._texts({}), len(self._units)
        cuts = list(itertools.combinations(range(size + 1), 2))
        cuts.sort(key=lambda it: (it[0] == 0 or it[1] == size, it[1] - it[0]))
        return next((it for it in cuts if not self._outcome(texts[: it[0]] + texts[it[1] :]) & self.signatures), None)

    def _with_inserted(self, at: int, character: str) -> set[str]:
        texts = self._texts({})
        return self._outcome([*texts[:at], character, *texts[at:]])

    def _try_gap(self, at: int, wide: tuple[Place, ...]) -> None:
        r"""A filler that a place beside it stands for proves no gap: `"\aa"` does not part `\` from `a`."""
        beside = wide[at - 1].characters + wide[at].characters
        if any(self._with_inserted(at, it) == self.signatures for it in FILLERS if it not in beside):
            self._open_gap(at)
        elif at > 1 and self._with_inserted(at, self._units[at - 1][0]) == self.signatures:
            self._variants = [(*it[: at - 1], replace(it[at - 1], may_repeat=True), *it[at:]) for it in self._variants]

    def _open_gap(self, at: int) -> None:
        self._gaps = self._gaps | {at: "".join(it for it in ASCII if not self._with_inserted(at, it) & self.signatures)}

    def _widen(self, at: int) -> Place:
        """Takes in the texts that diverge in this place, if the fault is in a family of them and not in one member.

        Otherwise a fault in `,` would cover another in `:`, which only has its signature.
        """

        def diverges(text: str) -> bool:
            return self._diverges(self._texts({at: text}))

        own, count = self._units[at]
        if own.isascii() or len(own) > 1:
            family = [*self._relatives(own), *(it for family in FAMILIES if own in set(family) for it in family)]
        else:
            family = list(_samples(_groups().get(group_of(own), "")))
        kin = [text for text in dict.fromkeys(family) if text != own and diverges(text)]
        # `::` says no more than `:` does.
        witnesses = [text for text in kin if not any(other in text for other in (own, *kin) if other != text)]
        if len(witnesses) < MANY and own not in FILLERS:
            return _place([own, *(text for text in kin if text.lower() == own.lower())], count)
        texts = [own, *kin, *filter(diverges, (it for it in ASCII if it not in family))]
        groups = tuple(group for group, members in _groups().items() if all(map(diverges, _samples(members))))
        return replace(_place(texts, count), groups=groups)

    def _always_diverges(self, places: Sequence[Place]) -> bool:
        choices = [[*it.characters, *it.words, *(_groups()[group][0] for group in it.groups)] for it in places]
        chance = random.Random(0)
        tries = dict.fromkeys(
            "".join("".join(chance.choices(texts, k=it.count)) for texts, it in zip(choices, places, strict=True))
            for _ in range(COMBINATIONS)
        )
        return all(map(self._diverges, tries))

    def _try_twins(self, wide: tuple[Place, ...]) -> None:
        """Replaces a text everywhere at once, as both quotes of a string must be."""
        for old in dict.fromkeys(text for text, _ in self._units):
            twins = [at for at, (text, _) in enumerate(self._units) if text == old]
            for new in (*ASCII, *self._relatives(old)) if len(twins) > 1 else ():
                is_covered = all(new in (*wide[at].characters, *wide[at].words) for at in twins)
                if not is_covered and self._diverges(self._texts(dict.fromkeys(twins, new))):
                    for base in (wide, tuple(_place([text], count) for text, count in self._units)):
                        places = tuple(_place([new], it.count) if at in twins else it for at, it in enumerate(base))
                        if self._always_diverges(places):
                            self._variants.append(places)
                            break


def _place(texts: Sequence[str], count: int) -> Place:
    characters = "".join(sorted({text for text in texts if len(text) == 1}))
    return Place(characters, tuple(sorted({text for text in texts if len(text) > 1})), count=count)


def _samples(members: str) -> str:
    return members if len(members) <= SMALL_GROUP else members[:: len(members) // GROUP_SAMPLES] + members[-1]


@cache
def _groups() -> dict[str, str]:
    """The characters past ASCII, by group. The surrogates stand for the bytes that are not UTF-8."""
    groups: dict[str, list[str]] = {}
    mostly_unassigned = range(0x20000, sys.maxunicode + 1, 0xFF)
    for code in itertools.chain(range(0x80, 0xD800), range(0xDC80, 0xDD00), range(0xE000, 0x20000), mostly_unassigned):
        groups.setdefault(group_of(chr(code)), []).append(chr(code))
    return {group: "".join(members) for group, members in groups.items()}
