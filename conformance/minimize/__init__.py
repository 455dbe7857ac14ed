"""Shrinks a diverging trial while it stays the same divergence."""
