"""What holds for every text, and is shown by walking automata."""
