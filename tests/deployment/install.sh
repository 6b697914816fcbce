#!/usr/bin/env bash
# Install into a fresh environment outside the checkout, and run a study there.
# Usage: install.sh wheel | git
source "$(dirname "$0")/study.sh"

if [ "$1" = wheel ]; then
    quietly "$ROOT/.venv/bin/pip" wheel --no-deps --no-build-isolation --wheel-dir "$SCRATCH" "$ROOT"
    package=$(echo "$SCRATCH"/strokerisk-*.whl)
else
    package="git+file://$ROOT"
fi
"$ROOT/.venv/bin/python" -m venv "$SCRATCH/environment"
# The lock fixes the versions, and the package's own list decides what is installed.
sed -n 's/ *\\$//; /^[a-z]/p' "$ROOT/envs/requirements.txt" > "$SCRATCH/versions.txt"
quietly "$SCRATCH/environment/bin/pip" install --constraint "$SCRATCH/versions.txt" "$package"

enter_study installed
quietly "$SCRATCH/environment/bin/strokerisk" run small.yaml archive
"$SCRATCH/environment/bin/strokerisk" verify results/small/archive.zip
same_tables_as_local "From a $1 install"
