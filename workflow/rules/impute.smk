# Filling the gaps.


rule impute_split:
    """Fill and standardise a split's training rows, learning from them alone."""
    input:
        training=TRAINING,
        needed=lambda w: needed(imputer_entry(w.imputer), w),
    output:
        imputed=IMPUTED,
        preparation=PREPARATION,
    log:
        LOGS / "impute/{view}/{imputer}/{split}.log",
    group:
        "impute"
    conda:
        ENVIRONMENT
    resources:
        **sized(12, 0.05),
    params:
        job=job("impute_split.py", lambda study, w: plan.step(study, imputer_entry(w.imputer))),
    script:
        "../scripts/impute_split.py"


rule measure_imputer:
    """Hide known values in the first split's training rows, and see how close the imputer comes."""
    input:
        training=TRAINING.replace("{split}", "0"),
        needed=lambda w: needed(imputer_entry(w.imputer), w),
    output:
        QUALITY,
    log:
        LOGS / "impute/{view}/{imputer}/quality.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(12, 0.3),
    params:
        job=job("measure_imputer.py", lambda study, w: plan.step(study, imputer_entry(w.imputer))),
    script:
        "../scripts/measure_imputer.py"
