"""`python:MODULE:FUNCTION`: a function that takes bytes and yields one dict per token."""

import builtins
import importlib
import re
import sys
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any

from gram.conformance.adapters.adapter import ENDLESS, Constants, Guidance, Report, most_items
from gram.conformance.adapters.constants import python_patterns, python_words, spelling
from gram.conformance.compare.json_form import MalformedError
from gram.conformance.execute.lexers import Failure, raised


class Function:
    def __init__(self, name: str, folder: Path, *, may_reject: bool) -> None:
        """Raises ValueError, saying why, if there is no such function."""
        self._function = imported(name, folder)
        self._folder = folder
        self._may_reject = may_reject

    def report(self, source: bytes) -> Report | Failure:
        limit = most_items(source)
        items: list[Any] = []
        try:
            Guidance.set_tracing(not Guidance.is_paused)
            try:
                given = self._function(source)
                if is_stream := hasattr(given, "__iter__") and type(given) not in (dict, str, bytes):
                    for item in islice(given, limit):  # A generator may yield one dict again and again.
                        items.append(item.copy() if type(item) is dict else item)
            finally:
                Guidance.set_tracing(False)
        except BaseException as error:
            if self._may_reject and _is_rejection(error):
                return Failure("rejected", self._cause(error, source), f"{type(error).__name__}: {error}")
            return raised(error)
        if not is_stream:
            raise MalformedError(f"it must yield one dict per token, and it returned {type(given).__name__}")
        return Report(items) if len(items) < limit else ENDLESS

    def _cause(self, error: BaseException, source: bytes) -> str:
        """The words that open the message, without one that quotes the source, as in f"unexpected word {word}"."""
        words = _opening_words(error)
        if words and (last := words[-1].encode()) in source:
            other = source.replace(last, last.swapcase())
            is_by_chance = words[-1] in "".join(traceback.format_tb(error.__traceback__))
            words = words if is_by_chance or self._words_for(other) == words else words[:-1]
        return "-".join(words[:4]).lower() or type(error).__name__

    def _words_for(self, source: bytes) -> list[str]:
        try:
            deque(islice(self._function(source), most_items(source)), 0)
        except Exception as error:
            return _opening_words(error)
        return []

    def constants(self, source: bytes) -> Constants:
        """Those of the files whose code runs on `source`, wherever they are, and of the user's folder's modules."""
        ran: dict[str, None] = {}
        patterns: dict[re.Pattern[Any], None] = {}

        def note(frame: FrameType, event: str, called: Any) -> None:
            if frame.f_code.co_filename not in ran and frame.f_code.co_filename != __file__:
                ran[frame.f_code.co_filename] = None
                patterns.update(dict.fromkeys(python_patterns(list(frame.f_globals.values()))))
            if event == "c_call" and isinstance(pattern := getattr(called, "__self__", None), re.Pattern):
                patterns[pattern] = None

        for profile in (None, note):  # The first run is for what the lexer imports and compiles only once.
            sys.setprofile(profile)
            with suppress(Exception):
                deque(islice(self._function(source), most_items(source)), 0)
            sys.setprofile(None)
        loaded = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
        own = [name for name in loaded if name.startswith(f"{self._folder}/") and "-packages/" not in name]
        files = [Path(name) for name in dict.fromkeys([*ran, *own]) if name.endswith(".py")]
        return Constants([word for file in files for word in python_words(file)], list(map(spelling, patterns)))


def imported(name: str, folder: Path) -> Callable[[bytes], Any]:
    module_name, _, function_name = name.partition(":")
    if not module_name or not function_name or module_name.endswith(".py"):
        raise ValueError("the form is python:MODULE:FUNCTION, with MODULE as `import` takes it")
    if str(folder) not in sys.path[:1]:
        sys.path.insert(0, str(folder))
    try:
        module = importlib.import_module(module_name)
    except BaseException as error:
        raise ValueError(_import_failure(error, module_name, folder)) from None
    function: Callable[[bytes], Any] | None = getattr(module, function_name, None)
    if not callable(function):
        raise ValueError(f"{getattr(module, '__file__', None) or module_name} has no function {function_name!r}")
    return function


def _import_failure(error: BaseException, module_name: str, folder: Path) -> str:
    if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
        return f"there is no module {module_name!r} in {folder} or on PYTHONPATH"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)[2:] if not frame.filename.startswith("<")]
    place = f" at {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
    return f"importing {module_name} raised {type(error).__name__}{place}: {error}"


def _is_rejection(error: BaseException) -> bool:
    """Tells what a lexer raises on purpose from what a fault in it raises, such as IndexError."""
    if isinstance(error, ValueError | SyntaxError) or type(error) in (Exception, RuntimeError):
        return True
    return isinstance(error, Exception) and not hasattr(builtins, type(error).__name__)


def _opening_words(error: BaseException) -> list[str]:
    message = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    return [word for word in re.split(r"[^A-Za-z -]", message, maxsplit=1)[0].split() if len(word) > 2]
