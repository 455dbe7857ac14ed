"""A campaign: runs the engines on the harnesses, and files what they find in the corpus."""
