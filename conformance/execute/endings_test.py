"""What is read from the last words of a process. The logs are as the real run times print them."""

import pytest

from gram.conformance.execute.endings import describe_end, sanitizer_report

RUST = """
thread '<unnamed>' (4711) panicked at src/lib.rs:12:9:
index out of bounds: the len is 1 but the index is 1
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace

thread '<unnamed>' (4711) panicked at library/core/src/panicking.rs:225:5:
panic in a function that cannot unwind
AddressSanitizer:DEADLYSIGNAL
==4711==ERROR: AddressSanitizer: ABRT on unknown address 0x1267
    #0 0x7f1  (/lib/x86_64-linux-gnu/libc.so.6+0x8aeec)
"""
OLD_RUST = "thread 'main' panicked at 'no digit, then', src/my lexer.rs:3:1\n"
GO = """panic: runtime error: index out of range [1] with length 1

goroutine 17 [running, locked to thread]:
panic({0x7f2, 0xc00})
\t/usr/local/go/src/runtime/panic.go:879 +0x16f
runtime.goPanicIndex(0x1, 0x1)
\t/usr/local/go/src/runtime/panic.go:115 +0x74
main.(*Lexer).next(...)
\t/src/lexer.go:21 +0x1d
"""
ASAN = """==9==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x602 at pc 0x7f3
READ of size 1 at 0x602 thread T0
    #0 0x7f3  (/src/lexer.so+0x12f4) (BuildId: 9a)
    #1 0x7f4  (/lib/x86_64-linux-gnu/libffi.so.8+0x6f79)

allocated by thread T0 here:
    #0 0x55d  (/src/python+0xa3b)
"""
UBSAN = "lexer.c:7:14: runtime error: signed integer overflow: 9 * 1000000000 cannot be represented\n"


@pytest.mark.parametrize(
    ("log", "cause", "place", "message"),
    [
        (RUST, "panic-at-lib.rs:12:9", "src/lib.rs:12:9", "the len is 1"),
        (OLD_RUST, "panic-at-my-lexer.rs:3:1", "src/my lexer.rs:3:1", "no digit"),
        (GO, "panic-at-lexer.go:21", "/src/lexer.go:21", "index out of range"),
        (ASAN, "heap-buffer-overflow", "(/src/lexer.so+0x12f4)", "READ of size 1"),
        (UBSAN, "signed-integer-overflow", "lexer.c:7", "cannot be represented"),
        ("==9==ERROR: AddressSanitizer: SEGV on unknown address", "SEGV", "", "unknown address"),
        ("goodbye", "signal-6", "", "goodbye"),
    ],
)
def test_a_crash_has_its_cause_place_and_message(log, cause, place, message):
    failure = describe_end(-6, "what it printed before\n" + log)
    assert (failure.kind, failure.cause, failure.place) == ("crash", cause, place)
    assert message in failure.detail


def test_a_lexer_may_word_its_own_errors_like_a_sanitizer():
    assert sanitizer_report("runtime error: unclosed string\nERROR: bad token\n") is None
