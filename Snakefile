# strokerisk: run `snakemake --cores N`, or name one of the targets below to stop at that stage.

from snakemake.utils import min_version

min_version("9.0")


include: "workflow/rules/studies.smk"
include: "workflow/rules/cohort.smk"
include: "workflow/rules/impute.smk"
include: "workflow/rules/select.smk"
include: "workflow/rules/fit.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/audit.smk"


rule report:
    default_target: True
    input:
        each_study(everything),


rule audit:
    input:
        each_study(audit),


rule impute:
    input:
        each_triple(imputations),


rule select:
    input:
        each_triple(selection),


rule fit:
    input:
        each_study(fits),


rule tables:
    input:
        each_study(tables),


rule figures:
    input:
        each_study(figures),


rule check_solver:
    input:
        expand(rules.resolve_with_cvxpy.output, study=STUDIES),
