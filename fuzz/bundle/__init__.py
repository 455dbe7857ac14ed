"""Packs the harnesses for OSS-Fuzz and ClusterFuzzLite."""
