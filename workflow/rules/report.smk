# The audit, and the pages.


rule audit_cohort:
    """Describe the cohort, and list the columns that deserve a second look."""
    input:
        raw_files,
        cleaned=BASE_COHORT,
    output:
        **audit_files(),
    log:
        LOGS / "report/audit.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(14),
    params:
        job=job(
            "audit_cohort.py",
            lambda study, w: plan.reading(study) | plan.describing(study, "manual_features"),
        ),
    script:
        "../scripts/audit_cohort.py"


rule write_audit_page:
    """Gather the audit on one page."""
    input:
        template=TEMPLATES[0],
        cohort=BASE_COHORT,
        sheets=[sheet(name) for name in AUDIT_TABLES],
        figures=[figure_files(name)["png"] for name in AUDIT_FIGURES],
    output:
        RESULTS / "audit.html",
    log:
        LOGS / "report/audit_page.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(2),
    params:
        job=job("write_audit_page.py", lambda study, w: plan.describing(study, "name")),
    script:
        "../scripts/write_audit_page.py"


rule write_page:
    """Tell the whole study on one page that opens offline."""
    input:
        unpack(page_inputs),
        templates=TEMPLATES,
        cohort=BASE_COHORT,
    output:
        report(RESULTS / "report.html", caption="../report/page.rst", category="{study}"),
    log:
        LOGS / "report/page.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(2),
    params:
        job=job("write_page.py", lambda study, w: plan.narrating(study)),
    script:
        "../scripts/write_page.py"
