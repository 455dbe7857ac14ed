"""Planted faults: the ground truth that the fuzzer is tested and measured on (docs/faults.md)."""
