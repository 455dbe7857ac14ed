"""The differential harness as a user of Atheris would write it. It takes libFuzzer's options, and a job in GRAM_JOB.

Both lexers guide it: Atheris instruments the reference, and the C lexer is built with coverage. The inputs, the
binding and the comparison are those of Gram's own harness.
"""

import ctypes
import importlib
import importlib.util
import json
import mmap
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from gram import locations
from gram.conformance.adapters import trust

atheris = importlib.import_module("atheris")


def load_c_lexer() -> None:
    """Its counters register with Atheris's libFuzzer for extensions. The sanitizer in that library stays idle."""
    ctypes.CDLL(os.path.join(atheris.path(), "ubsan_with_fuzzer.so"), ctypes.RTLD_GLOBAL)
    spec = importlib.util.spec_from_file_location("gram._native", locations.built("native_with_coverage.so"))
    assert spec and spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def load_python_lexers(impls: Iterable[str]) -> None:
    """Instruments each `python:` module, and all that it is the first to import."""
    sys.modules.pop("tokenize", None)  # Atheris has imported it for itself.
    for impl in impls:
        sys.path.insert(0, str(trust.folder_of(impl)))
        with atheris.instrument_imports():
            importlib.import_module(impl.split(":")[1])


def main() -> None:
    folder = os.environ["GRAM_JOB"]
    if pair := json.loads(Path(folder, "job.json").read_bytes())["setup"].get("pair"):
        load_python_lexers((pair["reference"], pair["candidate"]))
    else:
        load_c_lexer()
        with atheris.instrument_imports(include=["gram"]):
            importlib.import_module("gram.reference.lexer")
    from gram.fuzz.harness import differential

    compare = differential.start(folder)
    with Path(folder, "statistics").open("r+b") as statistics:
        executions = memoryview(mmap.mmap(statistics.fileno(), 8)).cast("Q")

    def run(data: bytes) -> None:
        executions[0] += 1
        compare(data)

    atheris.Setup(sys.argv, run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
