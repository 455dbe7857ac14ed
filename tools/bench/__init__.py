"""The benchmarks, which `./gram bench` runs."""
