"""`gram triage`: lists, shows and settles the divergences of a corpus."""

import argparse
import shlex
from collections.abc import Callable
from pathlib import Path

from gram.conformance import pairs_file
from gram.conformance.compare.differences import meets
from gram.conformance.pair import OWN_PAIR, SIDES
from gram.conformance.show.alignment import align
from gram.conformance.show.display import counted, paint, render, table
from gram.conformance.store import triage
from gram.conformance.store.corpus import Case, Corpus, read_outcome
from gram.errors import GramError
from gram.language_file import SHIPPED
from gram.tools.cli import options, pairs
from gram.tools.cli.main import add_command
from gram.tools.cli.triage_list import STYLES, list_divergences, quoted_input, try_cause
from gram.visible import visible

EXAMPLE = """\
gram triage
gram triage show 3fa2
gram triage accept 3fa2 --side reference --name exponent-without-digits"""

_Action = Callable[[Corpus, argparse.Namespace], None]
_JSON_HELP = "print the list as JSON"
_LANGUAGE_HELP = "replay with this language file, in place of the version that the cases hold"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_corpus_argument(parser)
    parser.add_argument("--language", metavar="FILE", help=_LANGUAGE_HELP)
    parser.add_argument("--json", action="store_true", help=_JSON_HELP)
    pairs.add_pair_arguments(parser)
    parser.set_defaults(action=list_divergences)
    commands = parser.add_subparsers(title="actions", metavar="ACTION")

    def add(name: str, action: _Action, summary: str, example: str) -> argparse.ArgumentParser:
        command = add_command(commands, name, summary, f"gram triage {name} {example}".rstrip())
        command.set_defaults(action=action)
        if action not in (list_divergences, try_cause):
            command.add_argument("ids", nargs="+", metavar="ID", help="an id, the start of one, or a case's name")
        options.add_corpus_argument(command, default=argparse.SUPPRESS)  # Keeps one given before the action.
        command.add_argument("--language", metavar="FILE", default=argparse.SUPPRESS, help=_LANGUAGE_HELP)
        pairs.add_pair_arguments(command, is_repeat=True)
        return command

    listing = add("list", list_divergences, "list the divergences by likely cause, crashes first (the default)", "")
    listing.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help=_JSON_HELP)
    add("show", _show, "show the source, both outputs and the command that reproduces it", "3fa2")
    accept = add("accept", _accept, "make it a test, with one output frozen as right", "3fa2 --side reference")
    choice = accept.add_mutually_exclusive_group()
    choice.add_argument("--side", choices=SIDES, help="whose output is right; not needed once they agree")
    choice.add_argument("--output", metavar="FILE", type=Path, help="the right output, in the JSON form")
    accept.add_argument("--name", help="a name for the case (default: its signature and id)")
    known = add("known", _known, "let it pass for as long as it diverges in this way", "3fa2 --reason 'see RFC 8259'")
    known.add_argument("--reason", required=True, help="why it may stay")
    add("reopen", _reopen, "take back `known` or `accept`", "exponent-without-digits")
    summary = "show which open cases a rewrite would excuse, and with --save, add it to gram-pairs.toml"
    cause = add("cause", try_cause, summary, "--pair yaml --match '\\t' --replace ' ' --save tabs --reason 'see 6.1'")
    cause.add_argument("--match", metavar="REGEX", help="what to rewrite, as Python's re.sub takes it")
    cause.add_argument("--replace", metavar="TEXT", default="", help="what to put in its place (default: nothing)")
    cause.add_argument("--repair", metavar="MODULE:FUNCTION", help="in place of those, a function from bytes to bytes")
    cause.add_argument("--save", metavar="NAME", help="save it as the cause of this name")
    cause.add_argument("--reason", default="", help="with --save, why the lexers may differ")


def run(arguments: argparse.Namespace) -> int:
    settings = pairs.settings_from(arguments)
    is_bare = settings.pair == OWN_PAIR
    languages = map(options.load_language, [arguments.language] if arguments.language else [])
    corpus = options.corpus_from(arguments, pairs_file.default_corpus() if is_bare else settings.corpus, languages)
    if not corpus.root.is_dir():
        raise GramError(f"{corpus.root}: no such corpus")
    pairs.prepare_replays(corpus, settings)
    if not is_bare:
        others = sum(not pairs.is_chosen(it.trial.setup.pair, settings) for it in corpus.divergences())
        if others and not settings.name:
            options.warn(f"left out, as filed with other lexers: {counted(others, 'divergence')}")
        corpus.wanted = lambda case: pairs.is_chosen(case.trial.setup.pair, settings)
    arguments.action(corpus, arguments)
    return 0


def _show(corpus: Corpus, arguments: argparse.Namespace) -> None:
    for index, divergence in enumerate(triage.replay(corpus, triage.find(corpus, arguments.ids, accepted_too=True))):
        case = divergence.case
        state = paint(divergence.standing, STYLES[divergence.standing])
        print("\n" * bool(index) + f"{paint(visible(case.label), 'bold')}  {state}  {visible(divergence.signature)}")
        print(*(f"  {line}" for line in table(_facts(corpus, case))), "", sep="\n")
        if divergence.signatures:
            print(render(align(case.trial.source, divergence.outcomes, divergence.signature)))
            continue
        print("The lexers agree on it now.")
        if recorded := triage.as_filed(corpus, case):
            print("When it was filed,", render(recorded))


def _facts(corpus: Corpus, case: Case) -> list[tuple[str, str]]:
    folder = case.folder
    if label := case.trial.setup.pair.label:
        command = shlex.join(["gram", "compare", "--pair", label, str(corpus.path(case))])
    elif folder in SHIPPED:
        command = shlex.join(["gram", "compare", folder, str(corpus.path(case))])
    else:
        command = corpus.command("conform", case.label)
    rows = [
        ("input", f"{quoted_input(case, 100)}  ({counted(len(case.trial.source), 'byte')})"),
        *triage.settings_of(case).items(),
        ("reproduce", visible(command)),
    ]
    reason = case.reason.split("\n") if case.reason else []
    return rows + [("" if index else "reason", visible(line)) for index, line in enumerate(reason)]


def _accept(corpus: Corpus, arguments: argparse.Namespace) -> None:
    cases = triage.find(corpus, arguments.ids)
    if arguments.output and len(cases) > 1:
        raise GramError("--output is the output for one input, so it goes with one id")
    names = [triage.accepted_name(case, arguments.name, is_one_of_many=len(cases) > 1) for case in cases]
    own = read_outcome(arguments.output, cases[0].trial) if arguments.output else None
    if own == ([], []):
        raise GramError(f"{arguments.output} holds no token")
    divergences = triage.replay(corpus, cases)
    expectations = [own or triage.expectation_from(it, arguments.side) for it in divergences]
    accepted = triage.accept(corpus, list(zip(cases, names, expectations, strict=True)))
    for divergence, case, expected in zip(divergences, accepted, expectations, strict=True):
        wrong = [side for side, outcome in zip(SIDES, divergence.outcomes, strict=True) if not meets(outcome, expected)]
        outlook = f"; it fails until you fix the {' and the '.join(wrong)}" if wrong else ""
        print(visible(f"Accepted {divergence.case.name} as {case.label}{outlook}."))
        _mention_repeats(corpus, case)


def _known(corpus: Corpus, arguments: argparse.Namespace) -> None:
    divergences = triage.replay(corpus, triage.find(corpus, arguments.ids))
    triage.mark_known(corpus, divergences, arguments.reason)
    for divergence in divergences:
        print(f"Marked {visible(divergence.case.name)} known.")
        _mention_repeats(corpus, divergence.case)


def _mention_repeats(corpus: Corpus, case: Case) -> None:
    if left := triage.drop_explained_repeats(corpus, case):
        print(f"That leaves {counted(left, 'input')} that only looked like it. The next campaign takes them up.")


def _reopen(corpus: Corpus, arguments: argparse.Namespace) -> None:
    for case in triage.reopen(corpus, triage.replay(corpus, triage.find(corpus, arguments.ids, accepted_too=True))):
        print(f"Reopened {visible(case.name)}.")
