# Snakemake loads this by itself.
rerun-incomplete: true  # a run that was killed resumes with the same command
scheduler: greedy
