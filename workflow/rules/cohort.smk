# From a raw table to each split's training and test rows.

COHORT = WORK + "/cohort.npz"
BASE_COHORT = PRIVATE + "/base/cohort.npz"
SPLITS = PRIVATE + "/splits.npz"
CHECKED = PRIVATE + "/checked/{key}"
TRAINING = WORK + "/splits/{split}.train.npz"
TEST = WORK + "/splits/{split}.test.npz"


def raw_files(wildcards, view="base"):
    """A user's files are `ancient`, since their digests decide on a rerun, not their dates."""
    named = sources(plan.cleaning(STUDIES[wildcards.study], view))
    files = {source["table"]: "builtin" in source for source in named}
    return [path if made else ancient(path) for path, made in files.items()]


def cleaning(study, view="base"):
    settings = plan.cleaning(study, view)
    return {"cleaning": settings, "digests": plan.digests(settings)}


def checks(study, keys=None):
    """That the features named under some keys, by default all, survived cleaning."""
    named = plan.named_features(STUDIES[study])
    wanted = [key for key in named if named[key] and (keys is None or key in keys)]
    return [CHECKED.format(study=study, key=key) for key in wanted]


rule download_framingham:
    """Fetch the Framingham teaching data, and check it against its checksum."""
    output:
        table=PRIVATE + "/framingham/framingham.csv",
        dictionary=PRIVATE + "/framingham/dictionary.csv",
    log:
        LOGS + "/download.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        job=job("download_framingham.py", lambda study, w: {}),
    script:
        "../scripts/download_framingham.py"


rule simulate_cohort:
    """Make a cohort of the paper's size, whose true risk is known."""
    output:
        table=PRIVATE + "/simulated/simulated.csv",
        dictionary=PRIVATE + "/simulated/dictionary.csv",
        visits=PRIVATE + "/simulated/simulated_visits.csv",
    log:
        LOGS + "/simulate.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        job=job("simulate_cohort.py", lambda study, w: {}),
    script:
        "../scripts/simulate_cohort.py"


rule clean_cohort:
    """Join the tables, apply the exclusions, and turn the raw columns into features."""
    input:
        raw_files,
    output:
        cohort=COHORT,
        recipe=WORK + "/recipe.npz",
    log:
        LOGS + "/clean/{view}.log",
    wildcard_constraints:
        view="base|aggregates",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        job=job("clean_cohort.py", lambda study, w: cleaning(study, w.view)),
    script:
        "../scripts/clean_cohort.py"


rule clean_visit:
    """Take one visit's features, for those who reached the last visit free of the event."""
    input:
        lambda w: raw_files(w, w.view),
        base=BASE_COHORT,
    output:
        COHORT,
    log:
        LOGS + "/clean/{view}.log",
    wildcard_constraints:
        view=r"visit\d+",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        job=job("clean_visit.py", lambda study, w: cleaning(study, w.view)),
    script:
        "../scripts/clean_visit.py"


rule check_features:
    """Refuse a named feature that cleaning dropped, before any fitting starts."""
    input:
        BASE_COHORT,
    output:
        touch(CHECKED),
    log:
        LOGS + "/check/{key}.log",
    priority: 3
    conda:
        ENVIRONMENT
    params:
        job=job("check_features.py", lambda study, w: {w.key: plan.named_features(study)[w.key]}),
    script:
        "../scripts/check_features.py"


rule draw_splits:
    """Decide, by id, who is tested in each split."""
    input:
        cohort=BASE_COHORT,
    output:
        SPLITS,
    log:
        LOGS + "/draw_splits.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        job=job("draw_splits.py", lambda study, w: plan.splitting(study)),
    script:
        "../scripts/draw_splits.py"


rule part_split:
    """Put a split's test rows in a file of their own, which no fitting job is given."""
    input:
        cohort=COHORT,
        splits=SPLITS,
    output:
        training=TRAINING,
        test=TEST,
    log:
        LOGS + "/part/{view}/{split}.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        job=job("part_split.py", lambda study, w: plan.parting(study)),
    script:
        "../scripts/part_split.py"
