"""The table of gram_powers_of_ten.h, worked out anew."""

import re
from pathlib import Path


def first_64_bits(power):
    scaled = (10 ** max(power, 0) << 2000) // 10 ** max(-power, 0)
    return scaled >> scaled.bit_length() - 64


def test_each_entry_is_the_start_of_its_power():
    header = Path(__file__).with_name("gram_powers_of_ten.h").read_text()
    least, greatest = map(int, re.findall(r"_POWER = (-?\d+)", header))
    entries = [int(entry, 16) for entry in re.findall(r"(0x\w+),", header)]
    assert entries == [first_64_bits(power) for power in range(least, greatest + 1)]
