# Scoring the test rows, and checking the solver.


def parsed_methods(study, model=None):
    methods = map(Method.parse, methods_of(STUDIES[study]))
    return [method for method in methods if model in (None, method.model)]


def scoring_inputs(wildcards):
    study, methods = wildcards.study, parsed_methods(wildcards.study)
    files = {"tests": per_split(TEST, study, view="base")}
    files["fits"] = [fit(study, method) for method in methods]
    for imputer in sorted({method.imputer for method in methods}):
        files[imputer] = per_split(PREPARATION, study, view="base", imputer=imputer)
    return files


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
        fits=lambda w: [fit(w.study, method) for method in parsed_methods(w.study, "mcr")],
        training=lambda w: [imputations(w.study, m)[0] for m in parsed_methods(w.study, "mcr")],
    output:
        TABLES + "/check_solver.csv",
    log:
        LOGS + "/check_solver.log",
    conda:
        ENVIRONMENT
    params:
        job=job("resolve_with_cvxpy.py", lambda study, w: {"stamp": notices_of(study)["stamp"]}),
    script:
        "../scripts/resolve_with_cvxpy.py"
