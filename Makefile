# Each target sets up .venv from the lock when it is missing or out of date.
PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--generate-hashes --no-header --no-annotate --group build

.PHONY: run test test-install bench lock

run: .venv/ready
	$(BIN)/snakemake --cores $(CORES) $(if $(STUDIES),--config "studies=$(STUDIES)")

test: .venv/ready-for-development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-install: .venv/ready-for-development
	tests/deployment/install.sh wheel

# Ours and the peers each get one thread, and the BLAS kernels that suit this processor.
bench: .venv/ready-for-development .venv/adelie/ready
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 \
		PYTHONPATH=tests $(BIN)/python -m benchmarks $(BENCH)

lock: .venv/ready-for-development
	$(COMPILE) --group dev --output-file envs/requirements-dev.txt
	$(COMPILE) --constraints envs/requirements-dev.txt --output-file envs/requirements.txt
	sed -i.old "s/^# lock: .*/# lock: $$(cksum < envs/requirements.txt)/" envs/environment.yaml
	rm envs/environment.yaml.old

.venv/ready: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "strokerisk needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	test -d .venv || $(PYTHON) -m venv .venv
	$(INSTALL) --require-hashes --requirement envs/requirements.txt
	$(INSTALL) --no-deps --no-build-isolation --editable .
	touch $@

# A peer that needs numpy < 2, and so an environment of its own.
.venv/adelie/ready: .venv/ready
	$(BIN)/python -m venv .venv/adelie
	.venv/adelie/bin/python -m pip install --quiet --disable-pip-version-check adelie==1.1.52
	touch $@

.venv/ready-for-development: .venv/ready envs/requirements-dev.txt
	$(INSTALL) --require-hashes --requirement envs/requirements-dev.txt
	touch $@
