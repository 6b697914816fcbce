"""A look at the cohort before any fitting: who and what is in it, and what seems amiss."""
