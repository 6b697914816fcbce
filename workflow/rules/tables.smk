# The tables.


rule compare_methods:
    """Average the test figures of some methods, each with its difference from the reference."""
    input:
        **SCORES,
    output:
        **table_files("{table}", caption="table"),
    log:
        LOGS / "report/{table}.log",
    wildcard_constraints:
        table=made_by("comparison"),
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("compare_methods.py", lambda study, w: plan.reporting(study, w.table)),
    script:
        "../scripts/compare_methods.py"


rule tabulate_imputers:
    """Table 2."""
    input:
        **SCORES,
        qualities=lambda w: qualities(w.study, "table2_imputation"),
    output:
        **table_files("table2_imputation"),
    log:
        LOGS / "report/table2_imputation.log",
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("tabulate_imputers.py", lambda study, w: plan.reporting(study, "table2_imputation")),
    script:
        "../scripts/tabulate_imputers.py"


rule tabulate_quality:
    """Every imputer's errors, in training and held-out rows."""
    input:
        lambda w: qualities(w.study, "imputation_quality"),
    output:
        **table_files("imputation_quality"),
    log:
        LOGS / "report/imputation_quality.log",
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("tabulate_quality.py", lambda study, w: plan.reporting(study, "imputation_quality")),
    script:
        "../scripts/tabulate_quality.py"


rule tabulate_risk_factors:
    """Table 6."""
    input:
        cohort=BASE_COHORT,
        splits=SPLITS,
        training=lambda w: per_split(TRAINING, w.study),
        preparations=lambda w: per_split(PREPARATION, w.study, imputer="median"),
        selection=lambda w: selection(w.study, Method("median", "cm", "svm")),
    output:
        **table_files("table6_risk_factors"),
    log:
        LOGS / "report/table6_risk_factors.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(10),
    params:
        job=job(
            "tabulate_risk_factors.py",
            lambda study, w: plan.titled(
                study, "table6_risk_factors", "evaluation", "manual_features"
            ),
        ),
    script:
        "../scripts/tabulate_risk_factors.py"


rule tabulate_aggregates:
    """Describe the aggregated features."""
    input:
        COHORT.replace("{view}", "aggregates"),
    output:
        **table_files("feature_sets_aggregates"),
    log:
        LOGS / "report/feature_sets_aggregates.log",
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job(
            "tabulate_aggregates.py",
            lambda study, w: plan.titled(study, "feature_sets_aggregates", "data.aggregates"),
        ),
    script:
        "../scripts/tabulate_aggregates.py"


rule tabulate_hazard_ratios:
    """Fit the hand-picked features on everyone, and check that their hazards are proportional."""
    input:
        cohort=BASE_COHORT,
        checked=lambda w: checks(w.study, ["manual_features", "cox.strata"]),
    output:
        **table_files("cox_hazard_ratios"),
    log:
        LOGS / "report/cox_hazard_ratios.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job(
            "tabulate_hazard_ratios.py",
            lambda study, w: plan.titled(
                study, "cox_hazard_ratios", "outcome.censoring", "manual_features", "cox.strata"
            ),
        ),
    script:
        "../scripts/tabulate_hazard_ratios.py"


rule tabulate_visits:
    """Count the people and the features at each visit."""
    input:
        lambda w: [
            COHORT.format(study=w.study, view=part.view)
            for part in parts_of(STUDIES[w.study], "cox_svm")
        ],
    output:
        **table_files("visits_cohort"),
    log:
        LOGS / "report/visits_cohort.log",
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("tabulate_visits.py", lambda study, w: plan.titled(study, "visits_cohort")),
    script:
        "../scripts/tabulate_visits.py"


rule validate_risks:
    """Hold risks against outcomes: overall, at the thresholds, or by subgroup."""
    input:
        tested=TESTED,
        subgroups=lambda w: extras(w.study, "subgroups", w.kind == "subgroups"),
    output:
        **table_files("{analysis}_{kind}"),
    log:
        LOGS / "report/{analysis}_{kind}.log",
    wildcard_constraints:
        kind="validation|thresholds|subgroups",
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(10),
    params:
        job=job("validate_risks.py", lambda study, w: plan.validating(study, w.analysis)),
    script:
        "../scripts/validate_risks.py"


rule trace_curves:
    """The points of the calibration, ROC and decision curves, with bootstrap bands."""
    input:
        TESTED,
    output:
        TABLES / "{analysis}_curves.csv",
    log:
        LOGS / "report/{analysis}_curves.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(10, 0.2),
    params:
        job=job("trace_curves.py", lambda study, w: plan.validating(study, w.analysis)),
    script:
        "../scripts/trace_curves.py"


rule tabulate_drivers:
    """What the recommended model rests on."""
    input:
        fits=lambda w: fit(w.study, RECOMMENDED),
        selected=SELECTED,
        cohort=BASE_COHORT,
    output:
        **table_files("{table}"),
    log:
        LOGS / "report/{table}.log",
    wildcard_constraints:
        table=made_by("drivers"),
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("tabulate_drivers.py", lambda study, w: plan.reporting(study, w.table)),
    script:
        "../scripts/tabulate_drivers.py"


rule tabulate_equation:
    """A frozen linear model's equation."""
    input:
        MODEL,
    output:
        **table_files("clinical_equation"),
    log:
        LOGS / "report/clinical_equation.log",
    group:
        "report"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("tabulate_equation.py", lambda study, w: notices_of(study)),
    script:
        "../scripts/tabulate_equation.py"
