# From a raw table to each split's training and test rows.

COHORT = WORK + "/cohort.npz"
BASE_COHORT = PRIVATE + "/base/cohort.npz"
SPLITS = PRIVATE + "/splits.npz"
CHECKED = PRIVATE + "/hand_picked.checked"
TRAINING = WORK + "/splits/{split}.train.npz"
TEST = WORK + "/splits/{split}.test.npz"


def raw_files(wildcards):
    """A user's files are `ancient`, since their digests decide on a rerun, not their dates."""
    data, files = STUDIES[wildcards.study]["data"], {}
    if builtin := builtin_of(STUDIES[wildcards.study]):
        folder = f"results/{wildcards.study}/private/{builtin}"
        files = {"table": f"{folder}/{builtin}.csv", "dictionary": f"{folder}/dictionary.csv"}
    given = [key for key in ("table", "dictionary") if isinstance(data.get(key), str)]
    return files | {key: ancient(data[key]) for key in given}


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
    """Apply the exclusions, and turn the raw columns into features."""
    input:
        unpack(raw_files),
    output:
        cohort=COHORT,
        recipe=WORK + "/recipe.npz",
    log:
        LOGS + "/clean/{view}.log",
    priority: 2
    conda:
        ENVIRONMENT
    params:
        job=job("clean_cohort.py", lambda study, w: plan.cleaning(study)),
    script:
        "../scripts/clean_cohort.py"


rule check_hand_picked:
    """Refuse a hand-picked column that cleaning dropped, before any fitting starts."""
    input:
        cohort=BASE_COHORT,
    output:
        touch(CHECKED),
    log:
        LOGS + "/check_hand_picked.log",
    priority: 3
    conda:
        ENVIRONMENT
    params:
        job=job("check_hand_picked.py", lambda study, w: plan.picked(study, "manual_features")),
    script:
        "../scripts/check_hand_picked.py"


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
