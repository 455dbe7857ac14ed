"""What it means for two lexers to be the same, and the corpus that holds them to it."""
