# Tuning and fitting the models.

FIT = WORK + "/fit/{imputer}+{selector}+{model}.npz"


def fit(study, method):
    return FIT.format(study=study, view="base", **method._asdict())


def method_of(wildcards):
    return Method(wildcards.imputer, wildcards.selector, wildcards.model)


def fit_with_same_curves(wildcards):
    selector = selector_entry(wildcards.selector).same_as
    return (
        fit(wildcards.study, method_of(wildcards)._replace(selector=selector)) if selector else []
    )


rule fit_method:
    """In every split, choose the size and the settings by cross-validation, and fit."""
    input:
        training=imputed_splits,
        selection=lambda w: selection(w.study, method_of(w)),
        shared=fit_with_same_curves,
    output:
        FIT,
    log:
        LOGS + "/fit/{view}/{imputer}+{selector}+{model}.log",
    conda:
        ENVIRONMENT
    threads: across_splits
    params:
        job=job("fit_method.py", lambda study, w: plan.fitting(study, method_of(w))),
    script:
        "../scripts/fit_method.py"
