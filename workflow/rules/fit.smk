# Tuning and fitting the models.

FIT = WORK + "/fit/{imputer}+{selector}+{model}.npz"
OUT_OF_FOLD = WORK + "/out_of_fold/{imputer}+{selector}+{model}.npz"
COX_SVM = PRIVATE + "/combined/{name}.npz"


def fit(study, method):
    return FIT.format(study=study, **method._asdict())


def fits(study):
    return [
        (
            COX_SVM.format(study=study, name=name)
            if name in COX_SVMS
            else fit(study, Method.parse(name))
        )
        for name in methods_of(STUDIES[study])
    ]


def method_of(wildcards):
    return Method(wildcards.imputer, wildcards.selector, wildcards.model, wildcards.view)


def fit_with_same_curves(wildcards):
    selector = selector_entry(wildcards.selector).same_as
    return (
        fit(wildcards.study, method_of(wildcards)._replace(selector=selector)) if selector else []
    )


rule fit_method:
    """In every split, choose the size and the settings by cross-validation, and fit."""
    input:
        training=imputed_splits,
        selection=lambda w: selection(w.study, method_of(w)),
        checked=lambda w: checks(w.study, model_entry(w.model).settings),
        shared=fit_with_same_curves,
    output:
        FIT,
    log:
        LOGS + "/fit/{view}/{imputer}+{selector}+{model}.log",
    conda:
        ENVIRONMENT
    threads: across_splits
    params:
        job=job("fit_method.py", lambda study, w: plan.fitting(study, method_of(w))),
    script:
        "../scripts/fit_method.py"


rule score_out_of_fold:
    """In every split, score each training row by a selection and a fit that never saw it."""
    input:
        training=imputed_splits,
    output:
        OUT_OF_FOLD,
    log:
        LOGS + "/out_of_fold/{view}/{imputer}+{selector}+{model}.log",
    priority: 1
    conda:
        ENVIRONMENT
    threads: across_splits
    params:
        job=job(
            "score_out_of_fold.py",
            lambda study, w: {
                "chain": plan.chain(study, method_of(w)),
                **plan.picked(study, "evaluation.seed"),
            },
        ),
    script:
        "../scripts/score_out_of_fold.py"


rule fit_cox_svm:
    """In every split, fit the SVM on the out-of-fold hazards of each visit's Cox model."""
    input:
        training=lambda w: per_split(TRAINING, w.study, view="visit1"),
        hazards=lambda w: [
            OUT_OF_FOLD.format(study=w.study, **part._asdict())
            for part in parts_of(STUDIES[w.study], w.name)
        ],
    output:
        COX_SVM,
    log:
        LOGS + "/fit/{name}.log",
    conda:
        ENVIRONMENT
    params:
        job=job("fit_cox_svm.py", lambda study, w: plan.combining(study, w.name)),
    script:
        "../scripts/fit_cox_svm.py"
