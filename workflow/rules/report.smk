# The page that gathers a study's results.

TEMPLATE = WORKFLOW / "report" / "page.html"
PAGE = "results/{study}/report.html"


def everything(study):
    return [PAGE.format(study=study), *tables(study), *figures(study), *audit(study)]


def paging(study, name, figures):
    return plan.describing(study) | {"name": name, "captions": list(figures.values())}


rule write_page:
    """Gather the tables and figures on one page that opens offline."""
    input:
        template=TEMPLATE,
        cohort=BASE_COHORT,
        sheets=lambda w: [table_files(name)["sheet"] for name in tables_of(STUDIES[w.study])],
        figures=lambda w: [figure_files(name)["png"] for name in figures_of(STUDIES[w.study])],
    output:
        PAGE,
    log:
        LOGS + "/report/page.log",
    conda:
        ENVIRONMENT
    params:
        job=job("write_page.py", lambda study, w: paging(study, w.study, figures_of(study))),
    script:
        "../scripts/write_page.py"
