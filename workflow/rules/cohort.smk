# From a raw table to each split's training and test rows.


rule download_framingham:
    """Fetch the Framingham teaching data, and check it against its checksum."""
    input:
        str(workspace.RECORDS),
    output:
        table=PRIVATE / "framingham/framingham.csv",
        dictionary=PRIVATE / "framingham/dictionary.csv",
    log:
        LOGS / "download.log",
    priority: 2
    localrule: True  # a cluster's nodes may have no network
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("download_framingham.py", lambda study, w: {}),
    script:
        "../scripts/download_framingham.py"


rule simulate_cohort:
    """Make a cohort of the paper's size, whose true risk is known."""
    input:
        str(workspace.RECORDS),
    output:
        table=PRIVATE / "simulated/simulated.csv",
        dictionary=PRIVATE / "simulated/dictionary.csv",
        visits=PRIVATE / "simulated/simulated_visits.csv",
    log:
        LOGS / "simulate.log",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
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
        recipe=WORK / "recipe.npz",
    log:
        LOGS / "clean/{view}.log",
    wildcard_constraints:
        view="base|aggregates",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **sized(60),
    params:
        job=job("clean_cohort.py", lambda study, w: plan.reading(study, w.view)),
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
        LOGS / "clean/{view}.log",
    wildcard_constraints:
        view=r"visit\d+",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **sized(30),
    params:
        job=job("clean_visit.py", lambda study, w: plan.reading(study, w.view)),
    script:
        "../scripts/clean_visit.py"


rule read_extras:
    """Read the columns that sort or score people without being fitted on."""
    input:
        raw_files,
        cleaned=BASE_COHORT,
    output:
        EXTRAS,
    log:
        LOGS / "extras/{kind}.log",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **sized(12),
    params:
        job=job("read_extras.py", lambda study, w: plan.extracting(study, w.kind)),
    script:
        "../scripts/read_extras.py"


rule check_features:
    """Refuse a named feature that cleaning dropped, before any fitting starts."""
    input:
        BASE_COHORT,
    output:
        touch(CHECKED),
    log:
        LOGS / "check/{key}.log",
    priority: 3
    group:
        "check"
    conda:
        ENVIRONMENT
    resources:
        **sized(2),
    params:
        job=job("check_features.py", lambda study, w: {w.key: plan.named_features(study)[w.key]}),
    script:
        "../scripts/check_features.py"


rule draw_splits:
    """Decide, by id, who is tested in each split."""
    input:
        cohort=BASE_COHORT,
        by_column=lambda w: extras(w.study, "test", "column" in STUDIES[w.study]["evaluation"]),
    output:
        SPLITS,
    log:
        LOGS / "draw_splits.log",
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        **sized(2),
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
        LOGS / "part/{view}/{split}.log",
    priority: 2
    group:
        "part"
    conda:
        ENVIRONMENT
    resources:
        **sized(6),
    params:
        job=job("part_split.py", lambda study, w: plan.parting(study)),
    script:
        "../scripts/part_split.py"
