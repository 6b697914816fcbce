# The figures.


rule draw_figure2:
    """Figure 2, from the first split's tuning curves."""
    input:
        lambda w: fit(w.study, Method("median", "cm", "svm")),
    output:
        **figure_files(FIGURE_2, caption="figure2"),
        points=TABLES / "figure2.csv",
    log:
        LOGS / "figure/figure2.log",
    group:
        "figures"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("draw_figure2.py", lambda study, w: notices_of(study)),
    script:
        "../scripts/draw_figure2.py"


rule draw_table:
    """Draw a table's estimates with their intervals."""
    input:
        TABLES / "{table}.csv",
    output:
        **figure_files("{table}", caption="figure"),
    log:
        LOGS / "figure/{table}.log",
    wildcard_constraints:
        table=r"(?!figure2|audit|\w+_curves)\w+",
    group:
        "figures"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("draw_table.py", lambda study, w: plan.reporting(study, w.table)),
    script:
        "../scripts/draw_table.py"


rule draw_curves:
    """Draw the calibration, ROC and decision curves."""
    input:
        TABLES / "{analysis}_curves.csv",
    output:
        **figure_files("{analysis}_curves", caption="curves"),
    log:
        LOGS / "figure/{analysis}_curves.log",
    group:
        "figures"
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("draw_curves.py", lambda study, w: plan.validating(study, w.analysis)),
    script:
        "../scripts/draw_curves.py"
