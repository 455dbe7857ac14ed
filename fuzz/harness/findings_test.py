import random

from gram.conformance.compare.differences import Difference
from gram.fuzz.harness.findings import Sieve


def sift(sieve, text, signature="value:NUMBER"):
    return sieve.sift(text, Difference(signature, "value", "tokens", end=len(text)))[1]


def test_a_text_with_every_trait_of_a_kept_one_is_not_kept():
    sieve = Sieve()
    assert [sift(sieve, text) for text in (b"1_0", b"7_7", b"1_e", b"0x1")] == [True, False, False, True]
    assert sift(sieve, b"1_0", "flags:NUMBER")


def test_a_common_fault_neither_floods_nor_hides_a_rare_one():
    chance, sieve = random.Random(1), Sieve()
    noise = [b"~" + bytes(chance.choices(range(0x20, 0x7F), k=chance.randrange(3, 14))) for _ in range(20_000)]
    kept = sum(sift(sieve, text) for text in noise)
    assert kept < 500
    assert sift(sieve, b"`rare`")
