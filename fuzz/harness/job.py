"""A job: the folder from which one harness reads its settings, and where it leaves its findings and statistics."""

import hashlib
import json
import os
import runpy
import struct
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from gram import files, locations
from gram.conformance.trial import Setup, Trial
from gram.fuzz.harness import header, statistics
from gram.fuzz.harness.inputs import InputFormat, LanguageInputs, RegexInputs, SourceInputs
from gram.fuzz.harness.statistics import Statistics

if TYPE_CHECKING:
    from gram.fuzz.generate.learning import Learner

Engine: TypeAlias = Literal["libfuzzer", "afl"]

STOPPED_STATUS = 3  # A harness that cannot go on exits with this, and `Job.error` says why.

_SETTINGS = "job.json"
_UNFINISHED = struct.Struct("=III")  # The `Unfinished` of harness/ending.c. The input follows.
_UNFINISHED_ROOM = 256 * 1024
_SWEEP_WORD = 4  # The sweep's file is the number of bytes that are done, then each input after its length.
_RECIPE_LIMIT, _SOURCE_LIMIT = 512, 4096
_SANITIZER_OPTIONS = {
    "libfuzzer": "handle_abort=1:print_stacktrace=1",
    "afl": "handle_abort=1:abort_on_error=1:symbolize=0",
}


class Harness(NamedTuple):
    """A row of harnesses.bzl, which says what the fields mean."""

    name: str
    per_language: bool
    differential: bool
    made_up: int = 0


_ROWS = runpy.run_path(str(Path(__file__).with_name("harnesses.bzl")))["HARNESSES"]
HARNESSES: dict[str, Harness] = {name: Harness(name, **row) for name, row in _ROWS.items()}


@dataclass(frozen=True)
class Job:
    folder: Path
    harness: Harness
    setup: Setup
    guided: bool = True  # With Gram's mutator, and with feedback from the outputs.
    strict: bool = False  # The harness writes nothing here, and aborts at the first divergence.

    @staticmethod
    def create(folder: Path, harness: str, setup: Setup, *, guided: bool = True, strict: bool = False) -> "Job":
        """Raises LanguageError if Gram's lexers are to run a language that is refused."""
        job = Job(folder.absolute(), HARNESSES[harness], setup, guided, strict)
        contents = job.inputs.files(guided)
        if not job.harness.differential:
            contents["check"] = f"{harness}\0".encode()
        if not strict:
            job.findings.mkdir(parents=True, exist_ok=True)
            contents |= statistics.empty_files() | {"unfinished": bytes(_UNFINISHED.size + _UNFINISHED_ROOM)}
        settings = {"harness": harness, "setup": setup.to_table(), "guided": guided, "strict": strict}
        files.write_together(job.folder, contents | {_SETTINGS: json.dumps(settings).encode()})
        return job

    @staticmethod
    def open(folder: Path) -> "Job":
        settings = json.loads((folder / _SETTINGS).read_bytes())
        harness, setup = HARNESSES[settings["harness"]], Setup.from_table(settings["setup"])
        return Job(folder.absolute(), harness, setup, settings["guided"], settings["strict"])

    @cached_property
    def inputs(self) -> InputFormat:
        if self.harness.per_language:
            return SourceInputs(self.setup, self.folder, self.harness.made_up)
        return LanguageInputs() if self.harness.differential else RegexInputs()

    @property
    def dictionary(self) -> Path:
        return self.folder / "dictionary"

    @property
    def sweep(self) -> Path:
        """It holds its own progress, so it may be moved to another job on the same language."""
        return self.folder / "sweep"

    @property
    def findings(self) -> Path:
        """The folder of Finding files, `0.json` and up."""
        return self.folder / "findings"

    def binary(self, engine: Engine) -> Path:
        return locations.built(f"{self.harness.name}_{engine}")

    def max_length(self, source_limit: int | None = None) -> int:
        """The longest input that an engine should make, for sources of up to `source_limit` bytes."""
        if not self.harness.per_language:
            return min(source_limit or _RECIPE_LIMIT, _RECIPE_LIMIT)
        if source_limit is None:
            # The harnesses that hold only C stretch a source themselves, and so does only Gram's mutator.
            is_stretched = self.harness.differential and self.guided
            source_limit = self.setup.pair.search.longest_source if is_stretched else _SOURCE_LIMIT
        return header.SIZE + source_limit

    def libfuzzer_options(self) -> dict[str, object]:
        """The flags that suit this harness, but for `max_len` and `dict`."""
        return {
            # Once libFuzzer sees a custom mutator it keeps inputs short only if it is told to. Gram's does so itself.
            "len_control": 0 if self._has_mutator else 100,
            "entropic": int(self.setup.pair.search.entropic),
            "print_funcs": 0,  # Naming each new function takes a symbolizer.
            "detect_leaks": 0,  # conformance/checks does that, where there is no Python.
        }

    def learn(self, learner: "Learner", inputs: Iterable[bytes]) -> None:
        """Fits the mutator and the dictionary to a user's lexers, by running them on the first of `inputs`."""
        assert isinstance(self.inputs, SourceInputs)
        files.write_together(self.folder, self.inputs.learned_files(learner, inputs))

    def start_sweep(self) -> None:
        """Has libFuzzer run all of sweep.py before it makes inputs of its own. A restart goes on where it stood."""
        from gram.fuzz.generate import sweep

        inputs = map(self.encode, sweep.sources(self.setup.language))
        records = b"".join(len(data).to_bytes(_SWEEP_WORD, sys.byteorder) + data for data in inputs)
        files.write_whole(self.sweep, bytes(_SWEEP_WORD) + records)

    def is_swept(self) -> bool:
        """Whether the last input of the sweep has been started."""
        with self.sweep.open("rb") as file:
            done = int.from_bytes(file.read(_SWEEP_WORD), sys.byteorder)
            return _SWEEP_WORD + done == file.seek(0, os.SEEK_END)

    def environment(self, engine: Engine) -> dict[str, str]:
        """What the engine's process needs, on top of the caller's own environment."""
        variables = dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS", "LSAN_OPTIONS"), _SANITIZER_OPTIONS[engine])
        variables["GRAM_JOB"] = str(self.folder)
        if self.harness.differential:
            import_path = (os.path.abspath(entry) for entry in (str(locations.IMPORT_ROOT), *sys.path))
            variables |= {"GRAM_PYTHON_PATH": os.pathsep.join(import_path), "GRAM_PYTHON_HOME": sys.base_prefix}
        if engine == "afl" and self._has_mutator:
            variables["AFL_CUSTOM_MUTATOR_LIBRARY"] = str(locations.built("afl_mutator.so"))
        return variables

    def statistics(self) -> Statistics:
        return statistics.read(self.folder)

    def error(self) -> str | None:
        """Why the harness stopped, if it could not go on."""
        return statistics.read_error(self.folder)

    def encode(self, source: bytes) -> bytes:
        """The input that has the harness take `source` as it is."""
        return self.inputs.encode(source)

    def seeds(self) -> list[bytes]:
        return self.inputs.seeds()

    def decode(self, data: bytes) -> Trial:
        """What to replay for an input that crashed, hung or failed a check."""
        trial = self.inputs.trial(data)
        return trial if self.harness.differential else trial.with_setup(check=self.harness.name)

    def failures(self) -> list[Path]:
        """The inputs that ended the harness in a way that its engine could not see (harness/ending.c)."""
        return sorted(self.folder.glob("failure-*"))

    def keep_unfinished(self) -> None:
        """Adds the input that was running to `failures`. It is for an engine that ended without being told to."""
        content = (self.folder / "unfinished").read_bytes()
        is_running, size, _ = _UNFINISHED.unpack_from(content)
        if is_running:
            data = content[_UNFINISHED.size :][:size]
            files.write_whole(self.folder / f"failure-{hashlib.sha256(data).hexdigest()[:16]}", data)

    @property
    def _has_mutator(self) -> bool:
        return self.guided and self.harness.per_language
