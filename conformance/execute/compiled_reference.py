"""The reference as mypyc compiles it, in the place of the interpreted one. That lasts as long as the process does."""

import ctypes
import gc
import sys
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path

from gram.conformance.compare.differences import agree_on
from gram.conformance.execute.lexers import LoadedPair


class _Module(ctypes.Structure):
    """An entry of the list that fuzz/harness/compile_reference.py writes. The first is mypyc's own module."""

    _fields_ = (("name", ctypes.c_char_p), ("create", ctypes.PYFUNCTYPE(ctypes.py_object)))


def agree_when_compiled(library: Path, loaded: LoadedPair, source: bytes) -> bool:
    """`agree_on`, as a claim for a sandbox's child that has not yet opened the reference."""
    _install(library)
    return agree_on(loaded, source)


@cache
def _install(library: Path) -> None:
    modules = ctypes.pointer(_Module.in_dll(ctypes.PyDLL(str(library)), "compiled_reference"))
    spec = spec_from_file_location(modules[0].name.decode(), library)
    assert spec is not None
    sys.modules[spec.name] = module_from_spec(spec)
    package = import_module("gram.reference")
    for name in [name for name in sys.modules if name.startswith("gram.reference.")]:
        del sys.modules[name]
    for index in count(1):
        if modules[index].name is None:
            break
        name = modules[index].name.decode()
        sys.modules[name] = modules[index].create()
        setattr(package, name.rpartition(".")[2], sys.modules[name])
    gc.set_threshold(1_000_000)  # A source makes millions of tuples, and next to no cycles.
