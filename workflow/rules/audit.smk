# A look at the cohort before any fitting.

AUDIT_TABLES = ["suspects", "sample_size", "flow", "table1", "missingness", "dropped"]
AUDIT_FIGURES = {"audit_flow": "Participant flow", "audit_missingness": "Missing values by column"}


def audit(study):
    return expand([*rules.audit_cohort.output, rules.write_audit_page.output[0]], study=study)


def auditing(study, wildcards):
    return cleaning(study) | plan.describing(study, "manual_features")


rule audit_cohort:
    """Describe the cohort, and list the columns that deserve a second look."""
    input:
        raw_files,
        cleaned=BASE_COHORT,
    output:
        **{
            f"audit_{name}_{form}": path
            for name in AUDIT_TABLES
            for form, path in table_files(f"audit_{name}").items()
        },
        **{
            f"{name}_{form}": path
            for name in AUDIT_FIGURES
            for form, path in figure_files(name).items()
        },
    log:
        LOGS + "/audit.log",
    conda:
        ENVIRONMENT
    params:
        job=job("audit_cohort.py", auditing),
    script:
        "../scripts/audit_cohort.py"


rule write_audit_page:
    """Gather the audit on one page."""
    input:
        template=TEMPLATE,
        cohort=BASE_COHORT,
        sheets=[table_files(f"audit_{name}")["sheet"] for name in AUDIT_TABLES],
        figures=[figure_files(name)["png"] for name in AUDIT_FIGURES],
    output:
        "results/{study}/audit.html",
    log:
        LOGS + "/report/audit_page.log",
    conda:
        ENVIRONMENT
    params:
        job=job("write_page.py", lambda study, w: paging(study, f"{w.study}: audit", AUDIT_FIGURES)),
    script:
        "../scripts/write_page.py"
