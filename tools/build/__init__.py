"""Sets up, builds, checks and packages a checkout."""
