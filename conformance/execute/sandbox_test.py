"""The sandbox: what it makes of a child that dies, hangs or takes too much, and that it leaves no process behind."""

import os
import signal
import threading

import psutil
import pytest

from gram import language_file
from gram.conformance.compare.differences import agree
from gram.conformance.execute import keeper
from gram.conformance.execute.lexers import Failure, LoadedPair
from gram.conformance.execute.sandbox import Sandbox, open_sandbox
from gram.conformance.pair import OWN_PAIR
from gram.conformance.trial import Setup, Trial
from gram.errors import GramError

JSON = Setup(language_file.load("json"))
SLEEP_ALONE = "__import__('subprocess').Popen(['sleep', '600'], start_new_session=True).pid"


class Expression:
    """Reaches the child as `eval`, so the child need not import this file."""

    def __init__(self, text):
        self.text = text

    def __reduce__(self):
        return eval, (f"lambda loaded, source, os=__import__('os'): {self.text}", {})


@pytest.fixture
def sandbox():
    with Sandbox(None) as sandbox:
        yield sandbox


@pytest.fixture
def run(sandbox):
    return lambda text, timeout=None: sandbox.call(Trial(JSON, b"", timeout), Expression(text))


def wait_until_gone(pid):
    while psutil.pid_exists(pid):
        psutil.wait_procs([it for it in psutil.process_iter() if it.pid == pid], timeout=0.05)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_child_that_dies_while_idle_is_no_crash_and_shifts_no_answer(sandbox, run):
    os.kill(child := run("os.getpid()"), signal.SIGKILL)
    wait_until_gone(child)
    for source in (b"1", b"[2]", b'"three"'):
        expected = LoadedPair(JSON).outcomes(source)  # First, since in a checkout it may have to build the C lexer.
        assert sandbox.run(Trial(JSON, source)) == expected


@pytest.mark.parametrize(
    ("ending", "failure"),
    [
        ("os._exit(0)", Failure("crash", "exit-0")),
        ("__import__('ctypes').CDLL(None).exit(7)", Failure("crash", "exit-7")),
        ("os.kill(os.getpid(), 9)", Failure("crash", "signal-9")),
        ("os.kill(os.getpid(), 15)", Failure("crash", "signal-15")),
        ("[b'x' * 2**26 for _ in iter(int, 1)]", Failure("crash", "out-of-memory")),
        (
            f"[{SLEEP_ALONE} for _ in range({keeper.MOST_PROCESSES})] and os.wait()",
            Failure("crash", "too-many-processes"),
        ),
    ],
)
def test_each_end_is_an_outcome_and_the_next_request_is_answered(run, ending, failure):
    assert run(ending, timeout=600) == failure
    assert run("1 + 1") == 2


def test_endless_printing_is_a_hang_and_only_its_end_is_held(run, sandbox):
    assert run("[print('x' * 9999) for _ in iter(int, 1)]", timeout=0.2) == Failure("hang")
    crash = run("[print('x' * 9999, flush=True) for _ in range(999)] and (print('last', flush=True), os._exit(3))")
    assert crash.detail.endswith("xx\nlast\n") and len(crash.detail) < 10_000


def test_a_lexer_cannot_put_off_its_timeout(run):
    assert run("[__import__('signal').alarm(0), __import__('time').sleep(600)]", timeout=0.1) == Failure("hang")


def test_what_an_earlier_input_printed_is_no_part_of_a_crash(run):
    run("print('a.c:1:2: runtime error: harmless', flush=True)")
    assert run("os._exit(3)") == Failure("crash", "exit-3")


def test_a_process_that_leaves_its_session_ends_with_the_child_and_with_the_sandbox(sandbox, run):
    first = run(SLEEP_ALONE)
    run("os._exit(0)")
    assert not is_running(first)
    second = run(SLEEP_ALONE)
    sandbox.close()
    assert not is_running(second)


class Deadline(BaseException):
    pass


def test_an_interrupted_wait_leaves_no_process_and_no_stale_answer(sandbox, run):
    def interrupt(*_):
        raise Deadline

    child = run("os.getpid()")
    before = signal.signal(signal.SIGUSR1, interrupt)
    try:
        with pytest.raises(Deadline):
            run(f"[os.kill({os.getpid()}, {signal.SIGUSR1:d}), __import__('time').sleep(600)]", timeout=600)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert not is_running(child)
    assert run("os._exit(5)") == Failure("crash", "exit-5")
    assert run("1 + 1") == 2


def test_closing_wakes_a_thread_that_waits(sandbox, run, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    closer = threading.Thread(target=lambda: (pipe.read_bytes(), sandbox.close()))
    closer.start()
    with pytest.raises(GramError, match="ended"):
        run(f"[open({str(pipe)!r}, 'wb').close(), __import__('time').sleep(600)]", timeout=600)
    closer.join()


@pytest.mark.parametrize("check", ["consistency", "vector", "stream", "edits", "regex"])
def test_the_c_lexer_passes_each_check(check):
    trial = Trial(JSON, b'[1, "a\\n", ?]').with_setup(check=check)
    assert Setup.from_table(trial.setup.to_table()) == trial.setup != JSON
    with open_sandbox(OWN_PAIR) as sandbox:
        assert agree(*sandbox.run(trial))
        with pytest.raises(GramError, match="no check named 'typo'"):
            sandbox.run(trial.with_setup(check="typo"))
