# For `snakemake --sdm conda`: Python from conda-forge, and the packages from the lock.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - pip:
      - --require-hashes
      - --requirement requirements.txt
