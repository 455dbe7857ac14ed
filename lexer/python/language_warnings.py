"""What is likely a mistake in a language that is accepted (clauses 12.12 and 12.22 of the specification)."""

from collections.abc import Iterable, Iterator

from gram.language import Language, LanguageTooLargeError


def warnings_of(language: Language, dead_rules: Iterable[str]) -> list[str]:
    dead = [f"the rule {rule} can never win, since others take all that it matches" for rule in dead_rules]
    unused = [f"nothing enters the mode {mode}: no `push` or `inherit` leads to it" for mode in _unused_modes(language)]
    return [*dead, *unused, *_outrun_openers(language)]


def _unused_modes(language: Language) -> list[str]:
    leads_to = {name: [mode.inherit] for name, mode in language.modes.items()}
    for rule in language.rule:
        for name in rule.modes:
            leads_to.setdefault(name, []).append(rule.push)
    used = _reached("main", leads_to)
    return [name for name in leads_to if name not in used]


def _outrun_openers(language: Language) -> Iterator[str]:
    if language.comments is None and language.strings is None:
        return
    heirs: dict[str, list[str | None]] = {}
    for name, mode in language.modes.items():
        heirs.setdefault(mode.inherit or "", []).append(name)
    with_scanners = _reached("main", heirs)
    for rule in language.rule:
        if rule.until is None or rule.preempt or rule.body is not None or with_scanners.isdisjoint(rule.modes):
            continue
        from gram.reference.outrun_openers import outrun_opener  # Most languages never pay for the import.

        try:
            found = outrun_opener(language, rule)
        except LanguageTooLargeError:  # The C lexer takes larger patterns than the reference can explore.
            continue
        if found is not None:
            opener, what = found
            yield f"the rule {rule.name} loses to the longer {what} that starts at {opener!r}; give it `preempt = true`"


def _reached(start: str, leads_to: dict[str, list[str | None]]) -> set[str]:
    reached, pending = {start}, [start]
    while pending:
        for name in leads_to.get(pending.pop(), []):
            if name is not None and name not in reached:
                reached.add(name)
                pending.append(name)
    return reached
