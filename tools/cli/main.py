"""The entry point of `gram`: picks a command, runs it, and turns each way of failing into one line and a status.

A command is a module here with `add_arguments(parser)`, `run(arguments) -> int` and an `EXAMPLE` for its help.
Only the chosen one is imported, so that a small job starts quickly.
"""

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence

from gram import __version__
from gram.checkout import HARNESSES, SANITIZED_PYTHON
from gram.errors import GramError
from gram.language import LanguageError
from gram.visible import visible_lines

COMMANDS = {
    "fuzz": "fuzz two lexers against each other, and file each divergence in the corpus",
    "tokens": "print a file's tokens and diagnostics",
    "compare": "run both lexers on files, and show the first difference in each",
    "minimize": "shrink a diverging input, keeping it the same divergence",
    "triage": "work through the open divergences",
    "conform": "run the conformance corpus",
    "corpus": "maintain a corpus",
    "coverage": "report the branches of both lexers that the corpus takes",
    "init": "write a working pair of lexers in your language, to edit and fuzz",
    "cflags": "print the flags that build your own lexer as a library for lib:PATH.so",
    "export": "write a language's static C tables and the run-time sources",
    "explain": "say what keeps a language's text off the fast path, and what to write instead",
    "graph": "draw a language's rule automaton",
}

# What a checkout builds before a command runs. The code that runs these programs never starts Bazel.
PROGRAMS = {"fuzz": [SANITIZED_PYTHON, HARNESSES]} | {
    name: [SANITIZED_PYTHON] for name in ("compare", "minimize", "triage", "conform", "corpus")
}

BROKEN = 2
CANNOT_BE_TESTED = 125  # What `git bisect run` takes for a commit to skip.

_EPILOG = """\
LANGUAGE is a shipped one, such as python, c or json, or the path of a language file.
Exit status: 0 all is well; 1 a divergence, a failed case or an error in the lexed text; 2 a bad call or a broken tool.

example:
  gram fuzz json --time 30"""


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    _fill_closed_streams()
    try:
        status = _run(argv)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it exits.
        return 128 + signal.SIGPIPE
    except SystemExit as stop:
        if not stop.code:
            raise  # After --help or --version. Otherwise argparse or the build has said what is wrong.
    except Exception as error:
        print(f"gram: {visible_lines(_explain(error))}", file=sys.stderr)
    return CANNOT_BE_TESTED if "--bisect" in argv else BROKEN


def _fill_closed_streams() -> None:
    """After `<&-` or `>&-`, Python has None for the stream. Now reading it is an OSError, and writing does nothing."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), mode))


def _run(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="gram",
        description="A fast C lexer, proven against a Python reference by differential fuzzing.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"gram {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        if argv and name == argv[0]:
            module = importlib.import_module(f"gram.tools.cli.{name}")
            command = add_command(commands, name, summary, module.EXAMPLE)
            command.set_defaults(names_a_pair=any(it.partition("=")[0] == "--pair" for it in argv))
            module.add_arguments(command)
        else:
            commands.add_parser(name, help=summary)
    arguments = parser.parse_args(argv)
    if needs := PROGRAMS.get(argv[0]):
        from gram.tools.build.outputs import update

        update(*needs)
    status: int = module.run(arguments)
    return status


def add_command(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, summary: str, example: str
) -> argparse.ArgumentParser:
    """Adds a command or a sub-command, whose help ends with `example`: one or more whole command lines."""
    return commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog="example:\n" + "\n".join(f"  {line}" for line in example.splitlines()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def _explain(error: Exception) -> str:
    if isinstance(error, FileExistsError):  # From making a folder.
        return f"{error.filename}: this is a file, and a folder is needed"
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, GramError | LanguageError | OSError | ImportError):
        return str(error)
    import traceback

    # Left to Python it would exit 1, which says that a divergence was found.
    return "this is a fault in Gram itself\n" + "".join(traceback.format_exception(error)).rstrip()
