# Snakemake loads this by itself.
rerun-incomplete: true  # a run that was killed resumes with the same command
scheduler: greedy
nolock: true  # the workflow takes a lock of its own, which does not outlive a killed run
