"""The share of small changes to a language's patterns that its generated suite catches."""

import argparse
import random
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from gram import language_file, locations
from gram.c_lexer import compile_language
from gram.conformance.compare import json_form
from gram.conformance.proof.automata import Counterexample, shortest_difference
from gram.fuzz.generate.suite import DEFAULT_TEXTS, generate
from gram.fuzz.generate.suite.options import candidates
from gram.fuzz.generate.suite.tracing import Tracer
from gram.language import Language, LanguageError
from gram.reference.characters import ILL_FORMED

LANGUAGES = (
    str(Path(__file__).with_name("lexer") / "rules.toml"),
    str(locations.LEXER_SOURCES / "examples" / "quill.toml"),
    *("javascript", "rust", "python"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", default=LANGUAGES)
    parser.add_argument("--mutants", type=int, default=300, metavar="N", help="of each language (default: 300)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--texts", type=int, default=DEFAULT_TEXTS, metavar="N", help="as for `gram corpus generate`")


def slips(pattern: str) -> Iterator[str]:
    """The pattern with one slip of the pen: a character lost, doubled or off by one, or another quantifier."""
    for at, character in enumerate(pattern):
        others = ["", character * 2, chr(ord(character) + 1), chr(max(1, ord(character) - 1))]
        others += [*"?*+"] if character in "?*+" else [character + quantifier for quantifier in "?*+"]
        yield from (pattern[:at] + other + pattern[at + 1 :] for other in others if other != character)


def mutants(language: Language) -> list[tuple[str, Language]]:
    found = []
    for at, rule in enumerate(language.rule):
        for text in slips(rule.regex or re.escape(rule.token or "")):
            rules = (*language.rule[:at], replace(rule, regex=text, token=None), *language.rule[at + 1 :])
            found.append((f"rule {rule.name}", replace(language, rule=rules)))
    for name, pattern in language.patterns.items():
        found += [
            (f"pattern {name}", replace(language, patterns=language.patterns | {name: it})) for it in slips(pattern)
        ]
    return found


def witnesses(tracer: Tracer, prefixes: list[str], difference: Counterexample) -> list[bytes]:
    """Sources that hold the text on which two automata differ, in each situation."""
    after = "".join(chr(unit) if unit >= 0 else "\udcff" * (unit == ILL_FORMED) for unit in difference.after)
    texts = (prefix + before + difference.text + after for prefix in prefixes for before in ("", difference.before))
    return [tracer.encode(it) for text in texts for it in (text, f"{text}\n", tracer.closed(text) or text)]


def measure(language: Language, arguments: argparse.Namespace, missed: list[str]) -> str:
    """Gives a row of the table."""
    started = time.process_time()
    sources = generate(language, arguments.texts).sources
    seconds, tables = time.process_time() - started, compile_language(language)
    tracer, random_texts = Tracer(language, tables), candidates(language)
    prefixes = list({text for texts in tracer.prefixes().values() for text in texts})
    expected = cache(tables.records)
    every, caught, lost, hidden = mutants(language), 0, 0, 0
    for title, mutant in random.Random(arguments.seed).sample(every, len(every)):
        try:
            mutated = compile_language(mutant)
        except LanguageError:
            continue
        if not (difference := shortest_difference(language, tracer.lexer, mutated)):
            continue  # It is proven equivalent.
        if any(mutated.records(it) != expected(it) for it in sources):
            caught += 1
        elif any(
            mutated.records(it) != expected(it) for it in (*witnesses(tracer, prefixes, difference), *random_texts)
        ):
            lost += 1
            missed.append(f"{language.name}, {title}: {difference}")
        else:
            hidden += 1  # As by a built-in scanner that gives the same token.
        if caught + lost == arguments.mutants:
            break
    megabytes = sum(len(json_form.dumps(expected(it), it)) + len(it) for it in sources) / 1e6
    share = caught / (caught + lost)
    suite = f"{len(sources):,} | {megabytes:.1f} | {seconds:.0f}"
    return f"| `{language.name}` | {suite} | {caught + lost} | {share:.1%} | {hidden} |"


def run(arguments: argparse.Namespace) -> int:
    print("| Language | Cases | MB | Seconds | Mutants | Caught | Left out |\n|---|--:|--:|--:|--:|--:|--:|")
    missed: list[str] = []
    for name in arguments.languages:
        print(measure(language_file.load(name), arguments, missed), flush=True)
    print("\nMissed:", *missed, sep="\n")
    return 0
