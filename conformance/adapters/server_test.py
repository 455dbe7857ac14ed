"""The protocol of `server:`, against a server that does what each source says."""

import os
import shlex
import signal
import sys

import psutil
import pytest

from gram.conformance.adapters.adapter import ENDLESS, Report
from gram.conformance.adapters.server import Server
from gram.conformance.compare.json_form import MalformedError
from gram.conformance.execute.lexers import Failure

OBEDIENT = r"""
import os, sys
while header := sys.stdin.buffer.read(4):
    source = sys.stdin.buffer.read(int.from_bytes(header, "little"))
    answer = b'{"length": %d, "pid": %d}\n\n' % (len(source), os.getpid())
    exec(source)
    os.write(1, answer)
"""


@pytest.fixture
def server():
    server = Server(shlex.join(["exec", sys.executable, "-S", "-c", OBEDIENT]))
    yield server
    server.report(b"os._exit(0)")


def pid_of(server):
    return server.report(b"").items[0]["pid"]


def test_one_process_answers_sources_of_any_size(server):
    pid = pid_of(server)
    for source in (b"", b"#" * 1_000_000, b"sys.stderr.write('x' * 1_000_000)"):
        assert server.report(source) == Report([{"length": len(source), "pid": pid}])


@pytest.mark.parametrize(("answer", "items"), [(b"\n", []), (b"\r\n", []), (b"{}\r\n{}\r\n\r\n", [{}, {}])])
def test_an_answer_may_be_empty_or_end_its_lines_in_crlf(server, answer, items):
    assert server.report(b"answer = %r" % answer) == Report(items)


def test_an_answer_may_come_a_byte_at_a_time(server):
    source = b"import time\nfor byte in b'{}\\n\\r': os.write(1, bytes([byte])); time.sleep(0.01)\nanswer = b'\\n'"
    assert server.report(source) == Report([{}])


@pytest.mark.parametrize(
    ("source", "failure"),
    [
        (b"os._exit(0)", Failure("crash", "exit-0")),
        (b"os.write(1, b'{}\\n'); os._exit(1)", Failure("crash", "exit-1")),
        (b"os.kill(os.getpid(), 9)", Failure("crash", "signal-9")),
        (b"os.system('sleep 600 &'); os._exit(2)", Failure("crash", "exit-2")),
        (b"while True: os.write(1, b'{}\\n' * 999)", ENDLESS),
    ],
)
def test_its_end_is_a_finding_and_it_is_started_again(server, source, failure):
    before = pid_of(server)
    assert server.report(source) == failure
    assert pid_of(server) != before and not psutil.pid_exists(before)


def test_an_end_between_two_sources_is_blamed_on_neither(server):
    os.kill(before := pid_of(server), signal.SIGKILL)
    assert pid_of(server) != before


@pytest.mark.parametrize("answer", [b"{}\n\n{}\n\n", b"hello\n\n", b'{"coverage": [-1]}\n\n'])
def test_a_malformed_answer_is_refused_and_shifts_no_other(server, answer):
    with pytest.raises(MalformedError):
        server.report(b"answer = %r" % answer)
    assert server.report(b"#").items[0]["length"] == 1


def test_a_server_that_cannot_start_says_why():
    assert "not found" in Server("./missing").report(b"a").detail
