"""Sets up, builds, checks and packages a checkout. None of this is in the wheel."""
