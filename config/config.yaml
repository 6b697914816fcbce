# The studies that a bare `snakemake` builds. For others: --config studies=a.yaml,b.yaml
studies:
  - config/framingham.yaml
  - config/simulated.yaml
