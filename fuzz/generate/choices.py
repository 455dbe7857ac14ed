"""Reads a fuzzer's bytes as a series of decisions. Past the end every byte is 0, which takes the plainest option."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

FIRST_ODD_BYTE = 250  # A byte from here on asks for what is likely to be refused.


class Choices:
    def __init__(self, data: bytes) -> None:
        self._bytes = iter(data)

    def byte(self) -> int:
        return next(self._bytes, 0)

    def below(self, bound: int) -> int:
        return self.byte() % bound

    def one_in(self, count: int) -> bool:
        return self.below(count) == count - 1

    def pick(self, options: Sequence[T], odd: Sequence[T] = ()) -> T:
        """One of `options`, or now and then one of `odd`."""
        byte = self.byte()
        if odd and byte >= FIRST_ODD_BYTE:
            return odd[self.below(len(odd))]
        return options[byte % len(options)]

    def most_of(self, options: Sequence[T]) -> list[T]:
        return [option for option in options if not self.one_in(5)]

    def subset(self, options: Sequence[T], odd: Sequence[T] = ()) -> tuple[T, ...]:
        """One to four different options. Now and then one is odd, or is there twice."""
        chosen = dict.fromkeys(self.pick(options) for _ in range(1 + self.below(4)))
        return (*chosen, self.pick([*odd, *chosen])) if odd and self.byte() >= FIRST_ODD_BYTE else tuple(chosen)
