# For `snakemake --sdm conda`: Python from conda-forge, and the packages from the lock. Snakemake
# copies this file elsewhere, so the Snakefile gives the lock's path in a variable. `make lock`
# keeps the lock's checksum here, so that a new lock makes a new environment.
# lock: 917019909 254408
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --require-hashes
      - --requirement "${STROKERISK_LOCK}"
