# Scoring the test rows, and checking the solver.


def scoring_inputs(wildcards):
    study, files = wildcards.study, {"fits": fits(wildcards.study)}
    for view, imputer in sorted({(method.view, method.imputer) for method in triples(study)}):
        files[f"test_{view}"] = per_split(TEST, study, view=view)
        files[f"prepare_{view}_{imputer}"] = per_split(
            PREPARATION, study, view=view, imputer=imputer
        )
    return files


def mcr_methods(study):
    return [method for method in triples(study) if method.model == "mcr"]


rule score_test_rows:
    """Apply every method's saved state to the test rows."""
    input:
        unpack(scoring_inputs),
    output:
        predictions=PRIVATE + "/predictions.csv",
        performance=TABLES + "/performance.csv",
        fits=TABLES + "/fits.csv",
        features=TABLES + "/selected_features.csv",
    log:
        LOGS + "/score.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "score_test_rows.py",
            lambda study, w: {"methods": methods_of(study), "stamp": notices_of(study)["stamp"]},
        ),
    script:
        "../scripts/score_test_rows.py"


rule resolve_with_cvxpy:
    """Solve the first split's final MCR fits again with cvxpy, and report the difference."""
    input:
        fits=lambda w: [fit(w.study, method) for method in mcr_methods(w.study)],
        training=lambda w: [imputations(w.study, m)[0] for m in mcr_methods(w.study)],
    output:
        TABLES + "/check_solver.csv",
    log:
        LOGS + "/check_solver.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "resolve_with_cvxpy.py",
            lambda study, w: {
                "methods": list(map(str, mcr_methods(w.study))),
                "stamp": notices_of(study)["stamp"],
            },
        ),
    script:
        "../scripts/resolve_with_cvxpy.py"
