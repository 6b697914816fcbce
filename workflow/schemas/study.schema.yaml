# Every key of a study file, with its meaning and its default. Paths are relative to the study file.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [data, outcome]

$defs:
  columns: {type: array, items: {type: string}}
  values: {type: array, minItems: 1, items: {type: [string, number, boolean]}}
  grid: {type: array, minItems: 1, uniqueItems: true, items: {type: number, exclusiveMinimum: 0}}
  condition:
    type: object
    additionalProperties: false
    required: [column, values]
    properties:
      column: {type: string}
      values: {$ref: "#/$defs/values"}

properties:
  data:
    type: object
    additionalProperties: false
    required: [table]
    properties:
      table:
        description: A CSV file with a row per person, or a built-in cohort.
        type: [string, object]
        additionalProperties: false
        required: [builtin]
        properties:
          builtin: {enum: [framingham, simulated]}
      id:
        description: >-
          The column that names each person, unique after exclusions. By default, the row number,
          from 0.
        type: string
      dictionary:
        description: >-
          A CSV file with a row per column, headed column, label and missing_codes (separated by
          spaces). A built-in cohort brings its own.
        type: string
      missing_codes:
        description: For each column, the values that mean "missing", beside the dictionary's.
        type: object
        additionalProperties: {$ref: "#/$defs/values"}
        default: {}
      categorical:
        description: Columns whose numbers are names. Text columns are found by themselves.
        $ref: "#/$defs/columns"
        default: []
      fill:
        description: For each column, what a blank means, as with a question that was skipped.
        type: object
        additionalProperties: {type: [string, number, boolean]}
        default: {}
      drop:
        description: Columns that must not be features.
        $ref: "#/$defs/columns"
        default: []
      exclude:
        description: >-
          People to leave out: those whose column holds one of the values, lies below or above a
          limit, or is missing. These columns are never features.
        type: array
        default: []
        items:
          type: object
          additionalProperties: false
          required: [column]
          minProperties: 2
          properties:
            column: {type: string}
            values: {$ref: "#/$defs/values"}
            below: {type: number}
            above: {type: number}
            missing: {type: boolean}
      max_missing:
        description: A feature with a larger share missing is dropped.
        type: number
        minimum: 0
        maximum: 1
        default: 0.6

  outcome:
    type: object
    additionalProperties: false
    required: [time, event, horizon]
    properties:
      time:
        description: The column of follow-up times, or two columns whose difference it is.
        type: [string, object]
        additionalProperties: false
        required: [from, to]
        properties:
          from: {type: string}
          to: {type: string}
      event:
        description: The values that mean follow-up ended in the event.
        $ref: "#/$defs/condition"
      competing:
        description: >-
          The values that mean it ended in a competing event, such as death from another cause. The
          event wins where both hold.
        $ref: "#/$defs/condition"
      horizon:
        description: A case is an event by this time, in the unit of the follow-up times.
        type: number
        exclusiveMinimum: 0
      censoring:
        description: >-
          What becomes of people lost before the horizon. weighted passes their weight to those who
          stayed; paper counts them as non-cases, which understates risk.
        enum: [weighted, paper]
        default: weighted

  evaluation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      scheme:
        description: kfold tests everyone once; holdout draws each test set afresh, as the paper did.
        enum: [kfold, holdout]
        default: kfold
      splits:
        description: The number of train and test splits. One holdout split gives no intervals.
        type: integer
        minimum: 1
        maximum: 1000
        default: 5
      test_fraction:
        description: The share of people in each holdout test set.
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
        default: 0.1
      folds:
        description: The number of folds within each split's training rows, for selection and tuning.
        type: integer
        minimum: 2
        maximum: 100
        default: 10
      seed:
        description: Fixes the splits and the folds.
        type: integer
        minimum: 0
        default: 0

  manual_features:
    description: >-
      Hand-picked columns, the counterpart of the paper's 16 features. A categorical column means all
      its indicators. Without any, the tables leave those rows out.
    $ref: "#/$defs/columns"
    default: []

  analyses:
    description: The sets of tables and figures to make.
    type: array
    items: {enum: [paper]}
    default: [paper]

  methods:
    description: Further methods to run, each written imputer+selector+model.
    type: array
    items: {type: string}
    default: []

  tuning:
    type: object
    additionalProperties: false
    default: {}
    properties:
      sizes:
        description: The numbers of features to try from a ranking, capped at the number there are.
        type: array
        minItems: 1
        items: {type: integer, minimum: 1}
        default: [1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 60, 80, 120, 160, 200]
      svm_alpha:
        description: The SVM's penalties.
        $ref: "#/$defs/grid"
        default: [0.01, 0.1, 0.3, 1, 10]
      mcr_cost:
        description: MCR's C, as multiples of the ratio of the cases' weight to the non-cases'.
        $ref: "#/$defs/grid"
        default: [0.5, 1, 2, 4]
      mcr_gamma:
        description: MCR's ridge penalties.
        $ref: "#/$defs/grid"
        default: [0.01, 0.1, 1]
      cox_ridge:
        description: The Cox model's ridge penalties, per person.
        $ref: "#/$defs/grid"
        default: [0.001, 0.01, 0.03, 0.1, 1]
      path_length:
        description: The number of penalties on an L1 path.
        type: integer
        minimum: 1
        default: 30
      prefilter:
        description: How many features, in L1 logistic order, forward search and regularised EM take.
        type: integer
        minimum: 1
        default: 200
      forward_alpha:
        description: The SVM's penalty during forward search.
        type: number
        exclusiveMinimum: 0
        default: 0.1
