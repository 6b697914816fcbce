# The record of a study, and what may be shared of it.
# Never use `snakemake --archive`: it packs the data.


rule record_provenance:
    """Record what the results were made from, with what, and at what cost."""
    input:
        results=lambda w: results(w.study),
        cohort=BASE_COHORT,
    output:
        PROVENANCE,
    log:
        LOGS / "report/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("record_provenance.py", lambda study, w: plan.recording(study)),
    script:
        "../scripts/record_provenance.py"


rule write_archive:
    """Pack the shared results with the study file, the source and their checksums."""
    input:
        results=lambda w: shared(w.study),
        cohort=BASE_COHORT,
    output:
        RESULTS / "archive.zip",
    log:
        LOGS / "archive.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("write_archive.py", lambda study, w: plan.archiving(study)),
    script:
        "../scripts/write_archive.py"
