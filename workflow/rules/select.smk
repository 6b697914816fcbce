# Ranking and choosing features.

SELECTION = WORK + "/select/{imputer}+{selector}.npz"


def selection(study, method):
    selector = selector_entry(method.selector).same_as or method.selector
    return SELECTION.format(
        study=study, view=method.view, imputer=method.imputer, selector=selector
    )


def imputed_splits(wildcards):
    return per_split(IMPUTED, wildcards.study, view=wildcards.view, imputer=wildcards.imputer)


rule select_features:
    """In every split, offer candidates: for the training rows, and with each inner fold left out."""
    input:
        training=imputed_splits,
        checked=lambda w: checks(w.study, selector_entry(w.selector).settings),
        needed=lambda w: needed(selector_entry(w.selector), w),
    output:
        SELECTION,
    log:
        LOGS + "/select/{view}/{imputer}+{selector}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: across_splits
    params:
        job=job("select_features.py", lambda study, w: plan.step(study, selector_entry(w.selector))),
    script:
        "../scripts/select_features.py"
