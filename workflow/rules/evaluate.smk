# Scoring people whom the fits never saw, and checking the solver.


rule score_test_rows:
    """Apply every method's saved state to the test rows."""
    input:
        unpack(scoring_inputs),
    output:
        **SCORES,
        features=SELECTED,
        predictions=PREDICTIONS,
    log:
        LOGS / "score.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(12),
    params:
        job=job("score_test_rows.py", lambda study, w: plan.scoring(study)),
    script:
        "../scripts/score_test_rows.py"


rule gather_risks:
    """Put the test rows' risks beside their outcomes."""
    input:
        predictions=PREDICTIONS,
        tests=lambda w: per_split(TEST, w.study),
    output:
        TESTED.replace("{analysis}", "clinical"),
    log:
        LOGS / "gather_risks.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(8),
    params:
        job=job("gather_risks.py", lambda study, w: {"methods": with_risks(study)}),
    script:
        "../scripts/gather_risks.py"


rule apply_frozen_model:
    """Score this cohort with another study's model."""
    input:
        raw_files,
        cleaned=BASE_COHORT,
        model=lambda w: ancient(STUDIES[w.study]["frozen_model"]),
    output:
        tested=TESTED.replace("{analysis}", "external"),
        predictions=PRIVATE / "external_predictions.csv",
    log:
        LOGS / "apply_frozen_model.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(12),
    params:
        job=job("apply_frozen_model.py", lambda study, w: plan.applying(study)),
    script:
        "../scripts/apply_frozen_model.py"


rule resolve_with_cvxpy:
    """Solve the first split's final MCR fits again with cvxpy, and report the difference."""
    input:
        fits=lambda w: [fit(w.study, method) for method in triples(w.study, "mcr")],
        training=lambda w: [imputations(w.study, m)[0] for m in triples(w.study, "mcr")],
    output:
        TABLES / "check_solver.csv",
    log:
        LOGS / "check_solver.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(40, 0.2),
    params:
        job=job(
            "resolve_with_cvxpy.py",
            lambda study, w: notices_of(study)
            | {"methods": list(map(str, triples(w.study, "mcr")))},
        ),
    script:
        "../scripts/resolve_with_cvxpy.py"
