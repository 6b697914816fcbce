# Sourced by the other scripts: a scratch folder with a small study, and its tables from a local run.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/../.." && pwd)
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
unset PYTHONPATH

# Write the study into a new folder, and go there.
enter_study() {
    PYTHONPATH="$ROOT/tests" "$ROOT/.venv/bin/python" -c '
import sys, pathlib, cohorts
cohorts.write_study(pathlib.Path(sys.argv[1]), analyses=[], methods=["median+cm+mcr", "median+manual+cox"])
' "$SCRATCH/$1"
    cd "$SCRATCH/$1"
}

quietly() {
    "$@" > "$SCRATCH/output" 2>&1 || { tail -n 60 "$SCRATCH/output"; return 1; }
}

same_tables_as_local() {
    diff --recursive results/small/tables "$SCRATCH/local/results/small/tables"
    echo "$1: the same tables as a local run."
}

enter_study local
quietly "$ROOT/.venv/bin/strokerisk" run small.yaml
