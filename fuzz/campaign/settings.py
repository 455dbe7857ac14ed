"""What a campaign is asked to do."""

from dataclasses import dataclass
from pathlib import Path

from gram.conformance.pair import Pair
from gram.fuzz.harness.job import Engine
from gram.language import Language


@dataclass(frozen=True, kw_only=True)
class Settings:
    languages: tuple[Language, ...]
    harnesses: tuple[str, ...]
    engines: tuple[Engine, ...]
    pair: Pair
    seconds: float
    jobs: int
    seed: int
    max_length: int | None  # Of a source. None leaves it to the harness.
    timeout: float  # Seconds on one input that make a hang.
    seeds: tuple[bytes, ...]  # The user's own sources to start from.
    state: Path  # The working corpus, and findings on their way to the corpus.
