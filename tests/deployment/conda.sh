#!/usr/bin/env bash
# Run a study with each job in the environment of envs/environment.yaml. Needs conda on the path.
source "$(dirname "$0")/study.sh"

enter_study conda
quietly "$ROOT/.venv/bin/snakemake" --snakefile "$ROOT/Snakefile" --cores all --sdm conda --config studies=small.yaml
grep --quiet "Activating conda environment" "$SCRATCH/output"
same_tables_as_local "Under conda"
