# Filling the gaps.

IMPUTED = WORK + "/impute/{imputer}/{split}.train.npz"
PREPARATION = WORK + "/impute/{imputer}/{split}.state.npz"
QUALITY = WORK + "/impute/{imputer}/quality.npz"


def imputations(study, method):
    return per_split(IMPUTED, study, view=method.view, imputer=method.imputer)


def imputing(study, wildcards):
    return plan.step(study, imputer_entry(wildcards.imputer))


rule impute_split:
    """Fill and standardise a split's training rows, learning from them alone."""
    input:
        training=TRAINING,
        needed=lambda w: needed(imputer_entry(w.imputer), w),
    output:
        imputed=IMPUTED,
        preparation=PREPARATION,
    log:
        LOGS + "/impute/{view}/{imputer}/{split}.log",
    conda:
        ENVIRONMENT
    params:
        job=job("impute_split.py", imputing),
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
        LOGS + "/impute/{view}/{imputer}/quality.log",
    conda:
        ENVIRONMENT
    params:
        job=job("measure_imputer.py", imputing),
    script:
        "../scripts/measure_imputer.py"
