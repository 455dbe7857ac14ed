"""A grammar of byte strings, from which the mutator draws texts at random."""

from array import array
from collections.abc import Iterable, Sequence
from typing import TypeAlias

_FIRST_NODE = 256  # As in mutator/draft.c, which describes the format.

# A tuple is its parts in order, and a list is any one of them.
Part: TypeAlias = "str | bytes | Choice | tuple[Part, ...] | list[Part]"


class Choice:
    """One of some options, each as likely as the next. It may come to hold itself."""

    def __init__(self, options: Iterable[Part] = ()) -> None:
        self.options = list(options)


def weighted(*options: tuple[int, Part]) -> Choice:
    """Leaves out an option that is an empty list."""
    shared = [(weight, Choice([part])) for weight, part in options if part != []]
    return Choice(choice for weight, choice in shared for _ in range(weight))


def maybe(part: Part, one_in: int = 2) -> Choice:
    return weighted((1, part), (one_in - 1, ""))


def some(part: Part, mean: int = 2) -> Choice:
    """One or more."""
    choice, once = Choice(), Choice([part])
    choice.options = [once] + [(once, choice)] * (mean - 1)
    return choice


def serialize(roots: Sequence[Choice]) -> bytes:
    """The first node lists the roots."""
    writer = _Writer()
    writer.write_sequence(tuple(roots))
    writer.write_choices()
    return array("I", writer.numbers).tobytes()


class _Writer:
    """It keeps a list of what is left to write, since a pattern may be deeper than Python's stack."""

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.waiting: list[tuple[int, Choice | list[Part]]] = []  # Each with the index that must point to it.
        self.written: dict[int, int] = {}  # By id.
        self.kept: list[object] = []  # So that no id is used twice.

    def write_sequence(self, part: Part) -> int:
        start = len(self.numbers)
        self.numbers.append(0)
        self._add(part)
        self.numbers[start] = len(self.numbers) - start - 1
        return _FIRST_NODE + start

    def write_choices(self) -> None:
        while self.waiting:
            index, choice = self.waiting.pop()
            if id(choice) not in self.written:
                options = choice if isinstance(choice, list) else choice.options
                sequences = [self.write_sequence(option) for option in options or [""]]
                self.written[id(choice)] = _FIRST_NODE + len(self.numbers)
                self.kept.append(choice)
                self.numbers += [len(sequences), *sequences]
            self.numbers[index] = self.written[id(choice)]

    def _add(self, part: Part) -> None:
        if isinstance(part, str | bytes):
            self.numbers += part.encode(errors="surrogatepass") if isinstance(part, str) else part
        elif isinstance(part, tuple):
            for inner in part:
                self._add(inner)
        else:
            self.waiting.append((len(self.numbers), part))
            self.numbers.append(0)
