"""`gram triage`: lists, shows and settles the divergences of a corpus."""

import argparse
import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from gram.conformance.compare.differences import meets
from gram.conformance.pair import FOREIGN_CORPUS, OWN_PAIR, SIDES
from gram.conformance.show.alignment import align
from gram.conformance.show.display import counted, paint, render, table
from gram.conformance.store import triage
from gram.conformance.store.corpus import Case, Corpus, read_outcome
from gram.errors import GramError
from gram.language_file import SHIPPED
from gram.tools.cli import options, pairs
from gram.tools.cli.main import add_command
from gram.visible import clip, visible

EXAMPLE = """\
gram triage
gram triage show 3fa2
gram triage accept 3fa2 --side reference --name exponent-without-digits"""

_Action = Callable[[Corpus, argparse.Namespace], None]
_STYLES = {"open": "red", "unconfirmed": "yellow", "fixed": "green", "known": "dim", "accepted": "green"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_corpus_argument(parser)
    pairs.add_pair_arguments(parser)
    parser.set_defaults(action=_list)
    commands = parser.add_subparsers(title="actions", metavar="ACTION")

    def add(name: str, action: _Action, summary: str, example: str) -> argparse.ArgumentParser:
        command = add_command(commands, name, summary, f"gram triage {name} {example}".rstrip())
        command.set_defaults(action=action)
        if action is not _list:
            command.add_argument("ids", nargs="+", metavar="ID", help="an id, the start of one, or a case's name")
        options.add_corpus_argument(command, default=argparse.SUPPRESS)  # Keeps one given before the action.
        pairs.add_pair_arguments(command, is_repeat=True)
        return command

    add("list", _list, "list the divergences as they stand today, crashes first (the default)", "")
    add("show", _show, "show the source, both outputs and the command that reproduces it", "3fa2")
    accept = add("accept", _accept, "make it a test, with one output frozen as right", "3fa2 --side reference")
    choice = accept.add_mutually_exclusive_group()
    choice.add_argument("--side", choices=SIDES, help="whose output is right; not needed once they agree")
    choice.add_argument("--output", metavar="FILE", type=Path, help="the right output, in the JSON form")
    accept.add_argument("--name", help="a name for the case (default: its signature and id)")
    known = add("known", _known, "let it pass for as long as it diverges in this way", "3fa2 --reason 'see RFC 8259'")
    known.add_argument("--reason", required=True, help="why it may stay")
    add("reopen", _reopen, "take back `known` or `accept`", "exponent-without-digits")


def run(arguments: argparse.Namespace) -> int:
    pair = pairs.named_pair(arguments)
    corpus = options.corpus_from(arguments, pair)
    if arguments.corpus is None and pair == OWN_PAIR and FOREIGN_CORPUS.is_dir():
        if corpus.root.absolute().parent == Path.cwd() and any(corpus.divergences()):
            options.warn(f"for the divergences of your own lexer, add --corpus {FOREIGN_CORPUS}")
        else:
            corpus = Corpus(FOREIGN_CORPUS)
    if not corpus.root.is_dir():
        raise GramError(f"{corpus.root}: no such corpus")
    if pair != OWN_PAIR or arguments.ignore:
        if others := sum(not pairs.is_chosen(it.trial.setup.pair, pair, arguments) for it in corpus.divergences()):
            options.warn(f"left out, as filed with other lexers or options: {counted(others, 'divergence')}")
        corpus.wanted = lambda case: pairs.is_chosen(case.trial.setup.pair, pair, arguments)
    arguments.action(corpus, arguments)
    return 0


def _list(corpus: Corpus, _: argparse.Namespace) -> None:
    divergences = sorted(triage.replay(corpus, list(corpus.divergences())), key=lambda it: it.urgency)
    if not divergences:
        print(f"No divergences in {visible(str(corpus.root))}.")
        return
    rows = [
        (visible(it.case.name), it.state, it.case.trial.setup.folder, visible(it.signature), _input(it.case, 40))
        for it in divergences
    ]
    heading, *lines = table([("ID", "STATUS", "LANGUAGE", "SIGNATURE", "INPUT"), *rows])
    print(paint(heading, "bold"))
    for line, divergence in zip(lines, divergences, strict=True):
        print(line.replace(divergence.state, paint(divergence.state, _STYLES[divergence.state]), 1))
    tally = ", ".join(f"{count} {state}" for state, count in Counter(it.state for it in divergences).items())
    show = visible(corpus.command("triage", "show", "ID"))
    print(f"\n{counted(len(divergences), 'divergence')}: {tally}. Next: {show}")


def _show(corpus: Corpus, arguments: argparse.Namespace) -> None:
    for index, divergence in enumerate(triage.replay(corpus, triage.find(corpus, arguments.ids, accepted_too=True))):
        case = divergence.case
        state = paint(divergence.state, _STYLES[divergence.state])
        print("\n" * bool(index) + f"{paint(visible(case.label), 'bold')}  {state}  {visible(divergence.signature)}")
        print(*(f"  {line}" for line in table(_facts(corpus, case))), "", sep="\n")
        if divergence.signatures:
            print(render(align(case.trial.source, divergence.outcomes, divergence.signature)))
            continue
        print("The lexers agree on it now.")
        if recorded := triage.as_filed(corpus, case):
            print("When it was filed,", render(recorded))


def _facts(corpus: Corpus, case: Case) -> list[tuple[str, str]]:
    folder = case.trial.setup.folder
    if folder in SHIPPED:
        command = shlex.join(["gram", "compare", folder, str(corpus.path(case))])
    else:
        command = corpus.command("conform", case.label)
    rows = [
        ("input", f"{_input(case, 100)}  ({counted(len(case.trial.source), 'byte')})"),
        *triage.settings_of(case).items(),
        ("reproduce", visible(command)),
    ]
    reason = case.reason.split("\n") if case.reason else []
    return rows + [("" if index else "reason", visible(line)) for index, line in enumerate(reason)]


def _input(case: Case, cells: int) -> str:
    """Quoted, so that a space at either end shows."""
    return f"‹{clip(case.trial.source, cells)}›"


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


def _known(corpus: Corpus, arguments: argparse.Namespace) -> None:
    divergences = triage.replay(corpus, triage.find(corpus, arguments.ids))
    triage.mark_known(corpus, divergences, arguments.reason)
    for divergence in divergences:
        print(f"Marked {visible(divergence.case.name)} known.")


def _reopen(corpus: Corpus, arguments: argparse.Namespace) -> None:
    for case in triage.reopen(corpus, triage.replay(corpus, triage.find(corpus, arguments.ids, accepted_too=True))):
        print(f"Reopened {visible(case.name)}.")
