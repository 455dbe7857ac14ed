"""What every command shares: help, errors, pipes and interrupts."""

import os
import signal
import subprocess
import sys

import pytest

from gram import __version__
from gram.tools.cli import conform
from gram.tools.cli.main import COMMANDS, main

GRAM = [sys.executable, "-P", "-m", "gram.tools.cli"]
ACTIONS = [
    "triage list",
    "triage show",
    "triage accept",
    "triage known",
    "triage reopen",
    "corpus merge",
    "corpus distill",
]


def printed_before_exit(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("command", [*COMMANDS, *ACTIONS])
def test_help_has_an_example(command, capsys):
    assert f"gram {command}" in printed_before_exit([*command.split(), "--help"], capsys).partition("example:")[2]


def test_version(capsys):
    assert printed_before_exit(["--version"], capsys) == f"gram {__version__}\n"


@pytest.mark.parametrize("arguments", [[], ["nonsense"], ["compare"], ["minimize", "c", "-", "--time", "nan"]])
def test_a_bad_call_exits_2(gram, arguments):
    assert "usage:" in gram(*arguments, status=2)


def test_a_refusal_is_one_line_that_names_the_file(gram, tmp_path):
    language = tmp_path / "bad \x1b[2J.toml"
    language.write_text('[[rule]]\nname = "A"\nregex = "a*"\n')
    printed = gram("compare", language, language, status=2)
    assert printed.startswith(f"gram: {tmp_path}/bad <ESC>[2J.toml: ")
    assert printed.count("\n") == 1


def test_a_dead_rule_is_a_warning(gram, tmp_path):
    language = tmp_path / "dead.toml"
    language.write_text('[[rule]]\nname = "ANY"\nregex = "[a-z]"\npriority = 9\n[[rule]]\nname = "A"\ntoken = "a"\n')
    assert "the rule A can never win" in gram("compare", language, language)


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 2)])
def test_no_accident_passes_for_a_divergence(monkeypatch, capsys, error, status):
    def fail(_arguments):
        raise error

    monkeypatch.setattr(conform, "run", fail)
    assert main(["conform"]) == status
    assert bool(capsys.readouterr().err) == (status == 2)


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*GRAM, "tokens", "json", "-"], input=b"[1]", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (128 + signal.SIGPIPE, b"")


def test_ctrl_c_stops_a_long_comparison_quietly(tmp_path, faulty_environment):
    (tmp_path / "a").write_text("bug")
    (tmp_path / "b").write_text("x " * 5_000_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*GRAM, "compare", "gram", tmp_path], env=faulty_environment, **pipes) as process:
        assert b"length differs" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == 130


def test_a_timeout_that_no_timer_holds_is_refused(gram):
    assert "at most 86,400 seconds" in gram("fuzz", "--timeout", "1e12", status=2)
