# The figures.


def figure_files(name):
    return {form: f"{FIGURES}/{name}.{form}" for form in ("png", "pdf")}


def figures(study):
    names = figures_of(STUDIES[study])
    files = [path for name in names for path in figure_files(name).values()]
    return expand(files + [rules.draw_figure2.output.points] * (FIGURE_2 in names), study=study)


rule draw_figure2:
    """Figure 2, from the first split's tuning curves."""
    input:
        lambda w: fit(w.study, Method("median", "cm", "svm")),
    output:
        **figure_files(FIGURE_2),
        points=TABLES + "/figure2.csv",
    log:
        LOGS + "/figure/figure2.log",
    conda:
        ENVIRONMENT
    params:
        job=job("draw_figure2.py", lambda study, w: notices_of(study)),
    script:
        "../scripts/draw_figure2.py"


rule draw_table:
    """Draw a table's estimates with their intervals."""
    input:
        TABLES + "/{table}.csv",
    output:
        **figure_files("{table}"),
    log:
        LOGS + "/figure/{table}.log",
    wildcard_constraints:
        table=r"(?!figure2|audit)\w+",
    conda:
        ENVIRONMENT
    params:
        job=job("draw_table.py", lambda study, w: plan.reporting(study, w.table)),
    script:
        "../scripts/draw_table.py"
