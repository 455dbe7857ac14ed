"""Times the rule compiler, its refusal of oversized rules, and the lexer on text that invites backtracking."""

import argparse
import multiprocessing
import resource
import time
import timeit
from collections.abc import Iterable
from functools import partial

from gram._native import Tables
from gram.c_lexer import compile_language
from gram.description import describe
from gram.errors import GramError
from gram.language import Language, LanguageTooLargeError, Rule

_ROUNDS = 5
_NAME_PATTERN = r"\p{XID_Start}\p{XID_Continue}*"
_NAME = Rule(name="NAME", regex=_NAME_PATTERN, priority=0)
_CATEGORIES = ("Lu", "Ll", "Lo", "Mn", "Nd", "Sm", "Sc", "Po", "L", "N")


def _language(regexes: Iterable[str], *others: Rule, patterns: dict[str, str] | None = None) -> Language:
    rules = tuple(Rule(name=f"R{index}", regex=regex) for index, regex in enumerate(regexes))
    return Language(name="bench", skip=(r"\s+",), rule=rules + others, patterns=patterns or {})


def _words(count: int) -> list[str]:
    """Distinct words of six letters that share few prefixes."""
    numbers = (index * 123456791 % 26**6 for index in range(count))
    return ["".join(chr(ord("a") + number // 26**place % 26) for place in range(6)) for number in numbers]


_UNICODE_RULES = [rf"#{index}:\p{{{_CATEGORIES[index % 10]}}}+" for index in range(49)]
_MIXED_RULES = [
    rf"k{index}_\p{{{_CATEGORIES[index % 10]}}}[\p{{{_CATEGORIES[index // 10 % 10]}}}\p{{Pc}}]*" for index in range(500)
]
_DOUBLING = {"p0": "a"} | {f"p{index + 1}": f"(?&p{index})(?&p{index})" for index in range(60)}

_ACCEPTED = {
    "5 rules": _language(["if", "[a-z]+", r"[0-9]+(\.[0-9]+)?", r'"([^"\\]|\\.)*"', "==?"]),
    "500 rules, 50 with Unicode classes": _language(_words(450) + _UNICODE_RULES, _NAME),
    "the same, with words in any case": _language([f"(?i){word}" for word in _words(450)] + _UNICODE_RULES, _NAME),
    **{
        f"500 of kN_{tail}": _language(f"k{index}_{tail}" for index in range(500))
        for tail in (r"\p{L}+", _NAME_PATTERN)
    },
    "500, each with three categories": _language(_MIXED_RULES, _NAME),
    "the same, in any case": _language((f"(?i){regex}" for regex in _MIXED_RULES), _NAME),
    "500, each with a class of its own": _language(rf"k{index}_[\p{{L}}\u{0x2500 + index:X}]+" for index in range(500)),
}
_OVERSIZED = {
    **{
        regex: _language([regex])
        for regex in ("[01]*1[01]{30}", "((a{1000}){1000}){1000}", "((a?){1000}){60}b", r"(\p{L}{1000}){70}")
    },
    "60 doubling sub-patterns": _language(["(?&p60)"], patterns=_DOUBLING),
}
_TRAPS = ("z([a-z]*!)?", "z|(zz)+a|(zzz)+b|(z{5})+c")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--megabytes", metavar="N", type=int, default=10, help="of the longer trap text (default: 10)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.megabytes < 1:
        raise GramError("--megabytes must be at least 1")
    print(f"Compiling, best of {_ROUNDS} (goal for 500 rules: 100 ms)")
    for title, language in _ACCEPTED.items():
        seconds = min(timeit.repeat(partial(Tables, describe(language), ()), number=1, repeat=_ROUNDS))
        print(f"  {title:44}{seconds * 1e3:9.2f} ms")

    print("Refusing, with the peak memory of the whole process (goal: 2 s and 500 MB)")
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for title, language in _OVERSIZED.items():
            seconds, peak = pool.apply(_refuse, (language,))
            print(f"  {title:44}{seconds * 1e3:9.0f} ms{peak / 1e6:9.0f} MB")

    size = arguments.megabytes * 10**6
    print(f"Lexing {size / 1e7:g} MB and {size / 1e6:g} MB of z (goal: ten times the text takes ten times as long)")
    for regex in _TRAPS:
        tables = compile_language(_language([regex]))
        short, long = (timeit.timeit(partial(tables.survey, b"z" * it, 0), number=1) for it in (size // 10, size))
        print(f"  {regex:44}{short * 1e3:9.0f} ms{long * 1e3:9.0f} ms{long / short:8.1f}x")
    return 0


def _refuse(language: Language) -> tuple[float, int]:
    """Seconds, and peak bytes. It needs a process of its own, since the peak never falls."""
    start = time.perf_counter()
    try:
        compile_language(language)
    except LanguageTooLargeError:
        return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    raise GramError("a language that should be too large was accepted")
