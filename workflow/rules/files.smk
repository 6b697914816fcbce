# Where each file lives, and which files each job takes.

from functools import cache

from strokerisk.analyses import FIGURE_2, figures_of, methods_of, tables_of, with_risks
from strokerisk.methods import COX_SVMS, EXISTING, RECOMMENDED, UNROUNDED, Method
from strokerisk.methods import imputer_entry, is_triple, model_entry, parts_of, selector_entry
from strokerisk.study import sources


class Folder(str):
    """A pattern that joins with a slash, as a path does."""

    def __truediv__(self, name):
        return "/".join([self, name])


RESULTS = Folder("results/{study}")
TABLES, FIGURES, PRIVATE = (Folder(RESULTS / name) for name in ("tables", "figures", "private"))
LOGS, WORK = Folder(PRIVATE / "logs"), Folder(PRIVATE / "{view}")

COHORT = WORK / "cohort.npz"
BASE_COHORT = PRIVATE / "base/cohort.npz"
EXTRAS = PRIVATE / "extras/{kind}.npz"
CHECKED = PRIVATE / "checked/{key}"
SPLITS = PRIVATE / "splits.npz"
TRAINING = WORK / "splits/{split}.train.npz"
TEST = WORK / "splits/{split}.test.npz"
IMPUTED = WORK / "impute/{imputer}/{split}.train.npz"
PREPARATION = WORK / "impute/{imputer}/{split}.state.npz"
QUALITY = WORK / "impute/{imputer}/quality.npz"
SELECTION = WORK / "select/{imputer}+{selector}.npz"
FIT = WORK / "fit/{imputer}+{selector}+{model}.npz"
OUT_OF_FOLD = WORK / "out_of_fold/{imputer}+{selector}+{model}.npz"
NAMED_FIT = PRIVATE / "named/{name}.npz"
STACK = PRIVATE / "stacks/{split}.npz"
PREDICTIONS = PRIVATE / "predictions.csv"
TESTED = PRIVATE / "tested/{analysis}.npz"

SCORES = {"performance": TABLES / "performance.csv", "fits": TABLES / "fits.csv"}
SELECTED = TABLES / "selected_features.csv"
MODEL = RESULTS / "model/model.json"
PROVENANCE = RESULTS / "provenance.json"
TEMPLATES = [WORKFLOW / "report" / name for name in ("page.html", "report.html")]
AUDIT_TABLES = [
    f"audit_{name}" for name in "suspects sample_size flow table1 missingness dropped".split()
]
AUDIT_FIGURES = ["audit_flow", "audit_missingness"]


def table_files(name, caption=None):
    files = {form: TABLES / f"{name}.{form}" for form in ("csv", "md", "tex")}
    return files | captioned(files, "csv", caption) | {"sheet": sheet(name)}


def figure_files(name, caption=None):
    files = {form: FIGURES / f"{name}.{form}" for form in ("png", "pdf")}
    return files | captioned(files, "png", caption)


def captioned(files, form, caption):
    """Mark one form of an output for `snakemake --report`."""
    if caption is None:
        return {}
    return {form: report(files[form], caption=f"../report/{caption}.rst", category="{study}")}


def sheet(name):
    return PRIVATE / f"sheets/{name}.npz"


def audit_files():
    named = [(name, table_files(name)) for name in AUDIT_TABLES]
    named += [(name, figure_files(name)) for name in AUDIT_FIGURES]
    return {f"{name}_{form}": path for name, files in named for form, path in files.items()}


def made_by(maker):
    """A pattern for the names of the tables that one kind of job writes."""
    layouts = [item for study in STUDIES.values() for item in tables_of(study).items()]
    return "|".join(sorted({name for name, layout in layouts if layout.maker == maker})) or "none"


# What the targets ask for.


def each_study(files):
    return [files(study) for study in STUDIES]


def each_triple(files):
    return each_study(lambda study: [files(study, method) for method in triples(study)])


def of(study, patterns):
    return [pattern.format(study=study) for pattern in patterns]


def audit(study):
    files = [path for key, path in audit_files().items() if not key.endswith("sheet")]
    return of(study, [RESULTS / "audit.html", *files])


def tables(study):
    files = [
        table_files(name)[form]
        for name in tables_of(STUDIES[study])
        for form in ("csv", "md", "tex")
    ]
    return of(study, files + [*SCORES.values(), SELECTED] * bool(methods_of(STUDIES[study])))


def figures(study):
    names = figures_of(STUDIES[study])
    points = [TABLES / f"{name}.csv" for name in names if name.endswith("_curves")]
    points += [TABLES / "figure2.csv"] * (FIGURE_2 in names)
    return of(study, [*(path for name in names for path in figure_files(name).values()), *points])


def results(study):
    """All that is shared, bar the record of it."""
    model = [MODEL] * ("clinical" in STUDIES[study]["analyses"])
    return [
        *of(study, [RESULTS / "report.html", *model]),
        *tables(study),
        *figures(study),
        *audit(study),
    ]


def shared(study):
    return results(study) + of(study, [PROVENANCE])


def kept_privately(study):
    return of(study, [PREDICTIONS] * bool(methods_of(STUDIES[study]))) + checks(study)


# What the jobs take.


def raw_files(wildcards, view="base"):
    """A user's files are `ancient`, since their digests decide on a rerun, not their dates."""
    named = sources(plan.cleaning(STUDIES[wildcards.study], view))
    files = {source["table"]: "builtin" in source for source in named}
    return [
        str(workspace.RECORDS),
        *(path if made else ancient(path) for path, made in files.items()),
    ]


def checks(study, keys=None):
    """That the features named under some keys, by default all, survived cleaning."""
    named = plan.named_features(STUDIES[study])
    wanted = [key for key in named if named[key] and (keys is None or key in keys)]
    return [CHECKED.format(study=study, key=key) for key in wanted]


def extras(study, kind, wanted=True):
    return [EXTRAS.format(study=study, kind=kind)] if wanted else []


def per_split(pattern, study, view="base", **names):
    splits = range(STUDIES[study]["evaluation"]["splits"])
    return [pattern.format(study=study, view=view, split=split, **names) for split in splits]


@cache
def triples(study, model=None):
    methods = map(Method.parse, filter(is_triple, methods_of(STUDIES[study])))
    return [method for method in methods if model in (None, method.model)]


def method_of(wildcards):
    return Method(wildcards.imputer, wildcards.selector, wildcards.model, wildcards.view)


def imputations(study, method):
    return per_split(IMPUTED, study, method.view, imputer=method.imputer)


def selection(study, method):
    selector = selector_entry(method.selector).same_as or method.selector
    return SELECTION.format(study=study, **method._replace(selector=selector)._asdict())


def fit(study, name):
    if is_triple(name := str(name)):
        return FIT.format(study=study, **Method.parse(name)._asdict())
    return NAMED_FIT.format(study=study, name="existing" if name.startswith(EXISTING) else name)


def fits(study):
    return [fit(study, name) for name in methods_of(STUDIES[study])]


def out_of_fold(study, methods):
    return [OUT_OF_FOLD.format(study=study, **method._asdict()) for method in methods]


def needed(entry, wildcards):
    """The imputation, selection or fit that a registry entry builds on, if any."""
    if entry.needs is None:
        return []
    names = entry.needs.format(imputer=wildcards.imputer).split("+")
    pattern = [PREPARATION, SELECTION, FIT][len(names) - 1]
    return pattern.format_map({**dict(wildcards.items()), **dict(zip(Method._fields, names))})


def fit_with_same_curves(wildcards):
    selector = selector_entry(wildcards.selector).same_as
    return (
        fit(wildcards.study, method_of(wildcards)._replace(selector=selector)) if selector else []
    )


def scoring_inputs(wildcards):
    study = wildcards.study
    calibrated = map(Method.parse, filter(is_triple, with_risks(STUDIES[study])))
    files = {"fits": fits(study), "test_base": per_split(TEST, study)}
    files |= {"training": per_split(TRAINING, study), "held_out": out_of_fold(study, calibrated)}
    for view, imputer in sorted({(method.view, method.imputer) for method in triples(study)}):
        files[f"test_{view}"] = per_split(TEST, study, view)
        files[f"prepare_{view}_{imputer}"] = per_split(PREPARATION, study, view, imputer=imputer)
    return files


def qualities(study, table):
    methods = map(Method.parse, tables_of(STUDIES[study])[table].methods)
    names = [method.imputer.removesuffix(UNROUNDED) for method in methods]
    return [QUALITY.format(study=study, view="base", imputer=name) for name in names]


def page_inputs(wildcards):
    study = STUDIES[wildcards.study]
    return {
        "sheets": of(wildcards.study, map(sheet, [*tables_of(study), *AUDIT_TABLES])),
        "figures": of(
            wildcards.study,
            [figure_files(name)["png"] for name in [*figures_of(study), "audit_flow"]],
        ),
        "validation": of(
            wildcards.study, [TABLES / "clinical_validation.csv"] * bool(with_risks(study))
        ),
        "scores": of(wildcards.study, SCORES.values()) if methods_of(study) else [],
    }
