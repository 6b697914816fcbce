# The tables.

SCORES = {"performance": TABLES + "/performance.csv", "fits": TABLES + "/fits.csv"}


def table_files(name):
    files = {form: f"{TABLES}/{name}.{form}" for form in ("csv", "md", "tex")}
    return files | {"sheet": f"{PRIVATE}/sheets/{name}.npz"}


def tables(study):
    names = tables_of(STUDIES[study])
    files = [table_files(name)[form] for name in names for form in ("csv", "md", "tex")]
    return [*expand([*files, *rules.score_test_rows.output], study=study), *checks(study)]


def made_by(maker):
    """A pattern for the names of the tables that one kind of job writes."""
    layouts = [item for study in STUDIES.values() for item in tables_of(study).items()]
    return "|".join({name for name, layout in layouts if layout.maker == maker})


def titled(study, table, *keys):
    return plan.describing(study, *keys) | {"title": tables_of(study)[table].title}


def qualities(study, table):
    methods = map(Method.parse, tables_of(STUDIES[study])[table].methods)
    names = [method.imputer.removesuffix(UNROUNDED) for method in methods]
    return [QUALITY.format(study=study, view="base", imputer=name) for name in names]


rule compare_methods:
    """Average the test figures of some methods, each with its difference from the reference."""
    input:
        **SCORES,
    output:
        **table_files("{table}"),
    log:
        LOGS + "/report/{table}.log",
    wildcard_constraints:
        table=made_by("comparison"),
    conda:
        ENVIRONMENT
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
        LOGS + "/report/table2_imputation.log",
    conda:
        ENVIRONMENT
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
        LOGS + "/report/imputation_quality.log",
    conda:
        ENVIRONMENT
    params:
        job=job("tabulate_quality.py", lambda study, w: plan.reporting(study, "imputation_quality")),
    script:
        "../scripts/tabulate_quality.py"


rule tabulate_risk_factors:
    """Table 6."""
    input:
        cohort=BASE_COHORT,
        splits=SPLITS,
        training=lambda w: per_split(TRAINING, w.study, view="base"),
        preparations=lambda w: per_split(PREPARATION, w.study, view="base", imputer="median"),
        selection=lambda w: selection(w.study, Method("median", "cm", "svm")),
    output:
        **table_files("table6_risk_factors"),
    log:
        LOGS + "/report/table6_risk_factors.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "tabulate_risk_factors.py",
            lambda study, w: titled(study, "table6_risk_factors", "evaluation", "manual_features"),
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
        LOGS + "/report/feature_sets_aggregates.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "tabulate_aggregates.py",
            lambda study, w: titled(study, "feature_sets_aggregates", "data.aggregates"),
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
        LOGS + "/report/cox_hazard_ratios.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "tabulate_hazard_ratios.py",
            lambda study, w: titled(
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
        LOGS + "/report/visits_cohort.log",
    conda:
        ENVIRONMENT
    params:
        job=job("tabulate_visits.py", lambda study, w: titled(study, "visits_cohort")),
    script:
        "../scripts/tabulate_visits.py"
