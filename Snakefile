# strokerisk: run `snakemake --cores N`, or name one of these targets to stop at that stage.
# fmt: off
from snakemake.utils import min_version

min_version("9.0")

report: "workflow/report/workflow.rst"

for name in "studies files cohort impute select fit evaluate tables figures report archive".split():
    include: f"workflow/rules/{name}.smk"

rule report:
    default_target: True
    input: each_study(shared), each_study(kept_privately)

rule audit:
    input: each_study(audit)

rule impute:
    input: each_triple(imputations)

rule select:
    input: each_triple(selection)

rule fit:
    input: each_study(fits)

rule tables:
    input: each_study(tables), each_study(kept_privately)

rule figures:
    input: each_study(figures)

rule archive:
    input: expand(rules.write_archive.output, study=STUDIES), each_study(kept_privately)

rule check_solver:
    input: expand(rules.resolve_with_cvxpy.output, study=STUDIES)
