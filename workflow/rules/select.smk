# Ranking and choosing features.


rule select_features:
    """In every split, offer candidates: for the training rows, and with each inner fold left out."""
    input:
        training=lambda w: per_split(IMPUTED, w.study, w.view, imputer=w.imputer),
        checked=lambda w: checks(w.study, selector_entry(w.selector).settings),
        needed=lambda w: needed(selector_entry(w.selector), w),
    output:
        SELECTION,
    log:
        LOGS / "select/{view}/{imputer}+{selector}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: across_splits
    resources:
        **sized(12, 0.1),
    params:
        job=job("select_features.py", lambda study, w: plan.step(study, selector_entry(w.selector))),
    script:
        "../scripts/select_features.py"
