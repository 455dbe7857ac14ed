"""A few ordinary sources for each language, with what both lexers give for them as a campaign begins.

A harness runs them again at the end of each stint. So two lexers that both stop working do not pass for agreeing.
"""

from collections.abc import Callable, Iterator
from itertools import islice

from gram.conformance.adapters.probe import samples_of
from gram.conformance.execute.lexers import Failure, Outcome
from gram.conformance.execute.sandbox import Sandbox
from gram.conformance.store.finding import Finding
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError
from gram.fuzz.campaign.settings import Settings

MOST_SAMPLES = 3
MOST_SEEDS_TRIED = 8

Samples = dict[bytes, Outcome]


def take_samples(sandbox: Sandbox, settings: Settings, found: Callable[[Finding], object]) -> dict[str, Samples]:
    """By the folder of each language. Raises GramError for one that a lexer cannot take.

    The sandbox also proves a language's rules, which no harness on one language does. `found` gets a failed proof.
    """
    setups = [Setup(language, pair=settings.pair) for language in settings.languages]
    return {setup.folder: dict(islice(_agreed(sandbox, setup, settings, found), MOST_SAMPLES)) for setup in setups}


def _agreed(
    sandbox: Sandbox, setup: Setup, settings: Settings, found: Callable[[Finding], object]
) -> Iterator[tuple[bytes, Outcome]]:
    for source in filter(setup.pair.admits, [*samples_of(setup.language), *settings.seeds[:MOST_SEEDS_TRIED]]):
        outcomes = sandbox.run(Trial(setup, source))
        failures = [(side, it) for side, it in enumerate(outcomes) if isinstance(it, Failure)]
        for side, failure in failures:
            if failure.kind == "too-large":
                raise GramError(f"{setup.folder} cannot be compared: for {setup.pair.name(side)}, {failure.detail}")
            if failure.kind == "check":
                found(Finding(Trial(setup, source), f"check:{failure.cause}"))
                return
            if failure.kind == "hang":
                return  # The engines will find it, and each further one would cost a timeout.
        if not failures and outcomes[0] == outcomes[1]:
            yield source, outcomes[0]
