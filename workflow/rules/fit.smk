# Tuning and fitting the models.


rule fit_method:
    """In every split, choose the size and the settings by cross-validation, and fit."""
    input:
        training=lambda w: per_split(IMPUTED, w.study, w.view, imputer=w.imputer),
        selection=lambda w: selection(w.study, method_of(w)),
        checked=lambda w: checks(w.study, model_entry(w.model).settings),
        shared=fit_with_same_curves,
    output:
        FIT,
    log:
        LOGS / "fit/{view}/{imputer}+{selector}+{model}.log",
    conda:
        ENVIRONMENT
    threads: across_splits
    resources:
        **sized(10, 0.1),
    params:
        job=job("fit_method.py", lambda study, w: plan.fitting(study, method_of(w))),
    script:
        "../scripts/fit_method.py"


rule score_out_of_fold:
    """In every split, score each training row by a selection and a fit that never saw it."""
    input:
        training=lambda w: per_split(TRAINING, w.study, w.view),
    output:
        OUT_OF_FOLD,
    log:
        LOGS / "out_of_fold/{view}/{imputer}+{selector}+{model}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: across_splits
    resources:
        **sized(14, 0.2),
    params:
        job=job("score_out_of_fold.py", lambda study, w: plan.repeating(study, method_of(w))),
    script:
        "../scripts/score_out_of_fold.py"


rule fit_cox_svm:
    """In every split, fit the SVM on the out-of-fold hazards of each visit's Cox model."""
    input:
        training=lambda w: per_split(TRAINING, w.study, "visit1"),
        hazards=lambda w: out_of_fold(w.study, parts_of(STUDIES[w.study], w.name)),
    output:
        NAMED_FIT,
    log:
        LOGS / "fit/{name}.log",
    wildcard_constraints:
        name="|".join(COX_SVMS),
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("fit_cox_svm.py", lambda study, w: plan.combining(study, w.name)),
    script:
        "../scripts/fit_cox_svm.py"


rule fit_recommended:
    """Fit the stack in one split: it takes long enough to be a job of its own."""
    input:
        TRAINING.replace("{view}", "base"),
    output:
        STACK,
    log:
        LOGS / "fit/recommended/{split}.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(10, 0.5),
    params:
        job=job("fit_recommended.py", lambda study, w: plan.picked(study, "evaluation.seed")),
    script:
        "../scripts/fit_recommended.py"


rule gather_splits:
    """Put the stacks in one file, as every other method's fits are."""
    input:
        lambda w: per_split(STACK, w.study),
    output:
        NAMED_FIT.replace("{name}", RECOMMENDED),
    log:
        LOGS / "fit/recommended.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(10),
    params:
        job=job("gather_splits.py", lambda study, w: {}),
    script:
        "../scripts/gather_splits.py"


rule recalibrate_scores:
    """In every split, turn each existing score into a risk."""
    input:
        training=lambda w: per_split(TRAINING, w.study),
        scores=lambda w: extras(w.study, "scores"),
    output:
        NAMED_FIT.replace("{name}", "existing"),
    log:
        LOGS / "fit/existing.log",
    conda:
        ENVIRONMENT
    resources:
        **sized(4),
    params:
        job=job("recalibrate_scores.py", lambda study, w: {}),
    script:
        "../scripts/recalibrate_scores.py"


rule freeze_model:
    """Refit one method on everyone, and save all that it takes to apply it."""
    input:
        cohort=BASE_COHORT,
        recipe=PRIVATE / "base/recipe.npz",
        splits=SPLITS,
    output:
        MODEL,
    log:
        LOGS / "freeze.log",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **sized(12, 0.5),
    params:
        job=job("freeze_model.py", lambda study, w: plan.freezing(study)),
    script:
        "../scripts/freeze_model.py"
