"""Makes up sources and languages for the harnesses."""
