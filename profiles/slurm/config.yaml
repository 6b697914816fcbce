# For a Slurm cluster whose nodes share the working folder and the Python environment.
# Add your own account and partition: --default-resources slurm_account=... slurm_partition=...
executor: slurm
jobs: 100
cores: 10  # the most that one job, or one group of small jobs, may ask for
latency-wait: 60
retries: 1  # a second attempt asks for twice the memory and time
group-components: [check=4, part=20, impute=10, report=20, figures=20]
