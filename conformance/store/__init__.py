"""The corpus: its files, the status of its cases, triage and merging."""
