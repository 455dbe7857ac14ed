"""What a stored case runs with today.

A case records the setup that it was filed with. But it belongs to a pair and an input, and outlives any one choice
of options and any one version of a language file.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from gram.conformance.execute.baseline import Baseline
from gram.conformance.pair import OWN_LEXERS, OWN_PAIR, Pair
from gram.conformance.store.causes import Cause
from gram.conformance.trial import CUSTOM, Setup, Trial
from gram.language import Language


@dataclass
class Today:
    languages: Mapping[str, Language] = field(default_factory=dict)  # The files that the command names, by folder.
    named: list[Setup] = field(default_factory=list)  # The pairs of gram-pairs.toml that it runs,
    causes: dict[str, tuple[Cause, ...]] = field(default_factory=dict)  # and by name, what each may differ in.
    # What becomes of a pair with no name, if the command line gives the same two lexers.
    pair_for: Callable[[Pair], Pair] = lambda pair: pair
    baseline: Baseline | None = None  # With --since.

    def trial(self, filed: Trial) -> Trial:
        setup = next((it for it in self.named if takes_over(it, filed.setup)), filed.setup)
        if setup is filed.setup and not setup.pair.label:
            base = setup.base if setup.folder == CUSTOM else self.languages.get(setup.folder, setup.base)
            setup = replace(setup, base=base, pair=setup.pair if setup.pair == OWN_PAIR else self.pair_for(setup.pair))
        return filed if setup.runs_like(filed.setup) else replace(filed, setup=setup)


def takes_over(named: Setup, filed: Setup) -> bool:
    """A named pair also has the cases that were filed with its lexers before it had a name."""
    if filed.pair.label:
        return filed.pair.label == named.pair.label
    reads_language = any(impl in OWN_LEXERS for impl in named.pair.impls)
    return named.pair.has_lexers_of(filed.pair) and (not reads_language or named.base.name == filed.base.name)
