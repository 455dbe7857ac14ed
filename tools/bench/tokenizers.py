"""Counts the causes of divergence between CPython 3.11's two tokenizers that Gram and Atheris find.

Both get the same seeds, dictionary, adapters and comparison, and go on past each divergence. Afterwards, off the clock,
all that each one saved goes through the same minimizer and the same table of causes.
"""

import argparse
import re
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from gram import language_file, locations
from gram.conformance.execute.sandbox import DEFAULT_TIMEOUT, open_sandbox
from gram.conformance.store.corpus import Case, Corpus
from gram.conformance.store.finding import Finding
from gram.conformance.trial import Setup
from gram.errors import GramError
from gram.fuzz.campaign.engines import ENGINES
from gram.fuzz.campaign.filing import Filer
from gram.fuzz.generate.learning import Learner
from gram.fuzz.harness.job import Job
from gram.tools.bench.contestants import CONTESTANTS, Contestant, new_launch, race
from gram.tools.build import toolchain
from gram.tools.cli import pairs
from gram.visible import clip

EXAMPLES = locations.IMPORT_ROOT / "conformance" / "examples"
PAIR = """
    --reference python:python_tokenizers:pure --candidate python:python_tokenizers:compiled --code-points reference
    --map-kind ERRORTOKEN=ERROR,ASYNC=NAME,AWAIT=NAME --ignore-kind ENDMARKER --both-reject
"""
SECONDS_TO_MINIMIZE = 5.0

# Each cause, with patterns for the signature and for the minimized source. The first that fits counts.
CAUSES = (
    ("a NUL byte", "embedded-null", rb""),
    ("brackets nested past 200", "too-many-nested", rb""),
    ("a bracket closed by another kind", "closing-parenthesis", rb""),
    ("a bracket closed before it opens", "unmatched", rb""),
    ("a leading zero before `else`", "", rb"0[0-9_]+else"),
    ("a leading zero", "leading-zeros", rb""),
    ("a malformed number", r"invalid-\w+-literal|invalid-digit", rb""),
    ("a word character that no name may hold", "candidate:invalid-(character|non-printable)", rb""),
    ("a name character that is no word character", "reference:ERROR", rb"[\x80-\xff]"),
    ("`<>`", "NOTEQUAL", rb""),
    ("an escaped backslash that ends a string's line", "unterminated-string", rb""),
    ("a last line that starts with `#`", "none/NEWLINE", rb"[\r\n][ \t]*#[^\r\n]*\Z"),
    ("text after a backslash", "", rb"\\(?![\r\n])"),
    ("a backslash that starts a line", "", rb"(?:^|[\r\n])[ \t\f]*\\[\r\n]"),
    ("a dedent to an unknown level", "unindent", rb""),
    ("tabs and spaces mixed", "", rb"(?s)\t.*[\r\n]|[\r\n].*\t"),
    ("an unclosed bracket", "eof-multi-line-statement", rb""),
    ("a character that starts no token", "reference:ERROR", rb""),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time", metavar="SECONDS", type=float, default=20, help="for Gram; Atheris gets ten times it")
    parser.add_argument("--seed", metavar="N", type=int, default=1)


def run(arguments: argparse.Namespace) -> int:
    if sys.version_info[:2] != (3, 11):
        raise GramError("this needs Python 3.11, the last whose tokenize module has a tokenizer of its own")
    toolchain.require_atheris()
    parser, language = argparse.ArgumentParser(), language_file.load("python3.11")
    pairs.add_pair_arguments(parser)
    with chdir(EXAMPLES):
        setup = Setup(language, pair=pairs.settled(pairs.settings_from(parser.parse_args(PAIR.split())), [language]))
    found = []
    for name, seconds in (("sanitized", arguments.time), ("atheris", 10 * arguments.time)):
        with tempfile.TemporaryDirectory() as scratch:
            found.append(_causes_found(CONTESTANTS[name], setup, seconds, arguments.seed, Path(scratch)))
    ours, theirs = found
    print(f"\n{'':52}{'Gram':24}Atheris")
    for cause in sorted(ours | theirs):
        print(f"{cause:52}{ours.get(cause, '-'):24}{theirs.get(cause, '-')}")
    print(f"{'distinct causes':52}{len(ours):<24}{len(theirs)}")
    return 0


def _causes_found(contestant: Contestant, setup: Setup, seconds: float, seed: int, scratch: Path) -> dict[str, str]:
    """Gives the shortest input for each."""
    job = Job.create(scratch / "job", "differential", setup, guided=contestant.guided)
    pool = scratch / "pool"
    pool.mkdir()
    seeds = [job.encode(path.read_bytes()) for path in sorted(EXAMPLES.glob("seeds/python/*"))]
    for number, data in enumerate(seeds + job.seeds()):
        (pool / str(number)).write_bytes(data)
    with open_sandbox(setup.pair) as sandbox:  # Atheris takes the dictionary that this makes.
        job.learn(Learner(sandbox, setup), seeds)
    launch = new_launch(job, scratch / "launch", [pool], seed, job.max_length())
    progress = race(contestant, launch, lambda progress: progress.seconds >= seconds)
    if failure := next(ENGINES[contestant.engine].failures(launch.folder), None):
        raise GramError(f"{contestant.title} ended early, on {failure.read_bytes()[:200]!r}")
    with Filer(Corpus(scratch / "corpus"), setup.pair, DEFAULT_TIMEOUT) as filer:
        for path in job.findings.glob("*.json"):
            if decision := filer.decide(Finding.load(path), SECONDS_TO_MINIMIZE):
                filer.carry_out(decision)
    cases = sorted((entry.case for entry in filer.entries.values()), key=lambda case: -len(case.trial.source))
    print(f"{contestant.title}: {progress.executions:,} inputs in {progress.seconds:.0f} s, {len(cases)} cases")
    return {cause_of(case): clip(case.trial.source, 22) for case in cases}


def cause_of(case: Case) -> str:
    """A case that the table does not know is a cause of its own."""
    for cause, signature, source in CAUSES:
        if re.search(signature, case.signature) and re.search(source, case.trial.source):
            return cause
    return case.signature
