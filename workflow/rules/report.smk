# The tables, the figures and the page.

PAGE = "results/{study}/report.html"
SCORES = {"performance": TABLES + "/performance.csv", "fits": TABLES + "/fits.csv"}


def table_files(name):
    files = {form: f"{TABLES}/{name}.{form}" for form in ("csv", "md", "tex")}
    return files | {"sheet": f"{PRIVATE}/sheets/{name}.npz"}


def figure_files(name):
    return {form: f"{FIGURES}/{name}.{form}" for form in ("png", "pdf")}


def tables(study, forms=("csv", "md", "tex")):
    names = tables_of(STUDIES[study])
    return [table_files(name)[form].format(study=study) for name in names for form in forms]


def figures(study, forms=("png", "pdf")):
    names = figures_of(STUDIES[study])
    return [figure_files(name)[form].format(study=study) for name in names for form in forms]


def comparing(study, table):
    return plan.reporting(study) | {"methods": tables_of(study)[table]}


rule compare_methods:
    """Average the test figures of some methods, each with its difference from the reference."""
    input:
        **SCORES,
    output:
        **table_files("{table}"),
    log:
        LOGS + "/report/{table}.log",
    wildcard_constraints:
        table="table3_selection|table4_auc|table5_concordance|ablations|methods",
    conda:
        ENVIRONMENT
    params:
        job=job("compare_methods.py", lambda study, w: comparing(study, w.table)),
    script:
        "../scripts/compare_methods.py"


rule tabulate_imputers:
    """Table 2."""
    input:
        **SCORES,
        qualities=lambda w: [
            QUALITY.format(study=w.study, view="base", imputer=Method.parse(name).imputer)
            for name in tables_of(STUDIES[w.study])["table2_imputation"]
        ],
    output:
        **table_files("table2_imputation"),
    log:
        LOGS + "/report/table2_imputation.log",
    conda:
        ENVIRONMENT
    params:
        job=job("tabulate_imputers.py", lambda study, w: comparing(study, "table2_imputation")),
    script:
        "../scripts/tabulate_imputers.py"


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
            lambda study, w: plan.reporting(study) | plan.picked(study, "manual_features"),
        ),
    script:
        "../scripts/tabulate_risk_factors.py"


rule draw_figure2:
    input:
        lambda w: fit(w.study, Method("median", "cm", "svm")),
    output:
        **figure_files("figure2_train_vs_cv_auc"),
        points=TABLES + "/figure2.csv",
    log:
        LOGS + "/report/figure2.log",
    conda:
        ENVIRONMENT
    params:
        job=job("draw_figure2.py", lambda study, w: notices_of(study)),
    script:
        "../scripts/draw_figure2.py"


rule write_page:
    """Gather the tables and figures on one page that opens offline."""
    input:
        template=WORKFLOW / "report" / "page.html",
        cohort=BASE_COHORT,
        sheets=lambda w: tables(w.study, ["sheet"]),
        figures=lambda w: figures(w.study, ["png"]),
    output:
        PAGE,
    log:
        LOGS + "/report/page.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "write_page.py",
            lambda study, w: {
                "name": w.study,
                "horizon": study["outcome"]["horizon"],
                "notices": notices_of(study),
                "captions": list(figures_of(study).values()),
            },
        ),
    script:
        "../scripts/write_page.py"
