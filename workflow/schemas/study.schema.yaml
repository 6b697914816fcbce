# Every key of a study file, with its meaning and its default. Paths are relative to the study file.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [data, outcome]

$defs:
  columns: {type: array, items: {type: string}}
  values: {type: array, minItems: 1, items: {type: [string, number, boolean]}}
  limit:
    description: A number, or a date such as 2005-01-31.
    type: [number, string]
    pattern: ^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$
  grid: {type: array, minItems: 1, uniqueItems: true, items: {type: number, exclusiveMinimum: 0}}
  condition:
    type: object
    additionalProperties: false
    required: [column, values]
    properties:
      column: {type: string}
      values: {$ref: "#/$defs/values"}
  ending:
    type: object
    additionalProperties: false
    required: [column, values]
    properties:
      column: {type: string}
      values: {$ref: "#/$defs/values"}
      where:
        description: Other columns, each with values that it must hold as well.
        type: object
        additionalProperties: {$ref: "#/$defs/values"}

  # The keys that stand beside any table.
  reading: &reading
    table:
      description: >-
        A file: CSV or TSV (which may be compressed), Excel, Parquet, sas7bdat, XPT, Stata or SPSS.
        Or a built-in cohort.
      type: [string, object]
      additionalProperties: false
      required: [builtin]
      properties:
        builtin: {enum: [framingham, simulated, simulated_visits]}
    encoding:
      description: Such as cp1250. By default UTF-8, UTF-16 with its mark, or else Windows-1252.
      type: string
    separator:
      description: One character, such as ";" or "\t". By default it is found.
      type: string
      minLength: 1
      maxLength: 1
    decimal:
      description: The decimal mark. Stating it makes the other one a thousands separator.
      enum: [".", ","]
    header_row:
      description: The row of column names, counting from 1. By default, the first full row.
      type: integer
      minimum: 1
    sheet:
      description: The name of the sheet, in a spreadsheet with several.
      type: string
  keyed: &keyed
    <<: *reading
    id:
      description: This table's id column, if it is not named as data.id is.
      type: string
  unmatched: &unmatched
    description: Whether an id that only one of the two tables has is an error.
    enum: [refuse, allow]
    default: refuse

properties:
  data:
    type: object
    additionalProperties: false
    required: [table]
    properties:
      <<: *reading
      date_format:
        description: How dates are written, such as "%d/%m/%Y". Needed only where that is ambiguous.
        type: string
      join:
        description: >-
          More tables with a row per person, joined by id. With unmatched: allow, someone absent
          from one has gaps in its columns, and someone absent from data.table is left out.
        type: array
        default: []
        items:
          type: object
          additionalProperties: false
          required: [table]
          properties:
            <<: *keyed
            unmatched: *unmatched
            drop:
              description: Its columns to leave out, such as those that another table has too.
              $ref: "#/$defs/columns"
              default: []
      id:
        description: >-
          The column that names each person, unique after exclusions. By default, the row number,
          from 0.
        type: string
      dictionary:
        description: >-
          A table with a row per column, headed column, label and missing_codes (separated by
          spaces). A built-in cohort brings its own.
        type: [string, object]
        additionalProperties: false
        required: [table]
        properties: *reading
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
          limit, or is missing. These columns are never features. Of a list of columns, the table
          needs one, and any that it has can exclude.
        type: array
        default: []
        items:
          type: object
          additionalProperties: false
          required: [column]
          minProperties: 2
          properties:
            column: {type: [string, array], minItems: 1, items: {type: string}}
            values: {$ref: "#/$defs/values"}
            below: {$ref: "#/$defs/limit"}
            above: {$ref: "#/$defs/limit"}
            missing: {type: boolean}
      max_missing:
        description: A feature with a larger share missing is dropped.
        type: number
        minimum: 0
        maximum: 1
        default: 0.6
      max_missing_per_person:
        description: Someone who lacks a larger share of the remaining features is left out.
        type: number
        minimum: 0
        maximum: 1
        default: 1
      aggregates:
        description: >-
          Groups of items, by name. Each person's mean over the items that they answered is one more
          feature, for methods that end in @aggregates.
        type: object
        additionalProperties: {type: array, minItems: 2, uniqueItems: true, items: {type: string}}
        default: {}

  outcome:
    type: object
    additionalProperties: false
    required: [time, event, horizon]
    properties:
      time:
        description: The column of follow-up times, or two columns of times or dates.
        type: [string, object]
        additionalProperties: false
        required: [from, to]
        properties:
          from: {type: string}
          to: {type: string}
      unit:
        description: The unit of follow-up that is worked out from dates, and so of the horizon.
        enum: [days, weeks, months, years]
        default: days
      events:
        description: >-
          A table with a row per event, in which event and competing are looked up. Follow-up ends
          at the first of either, or else at outcome.time, which may stand in either table.
        type: object
        additionalProperties: false
        required: [table, time]
        properties:
          <<: *keyed
          unmatched: *unmatched
          time:
            description: The column that says when, on the same clock as outcome.time.
            type: string
          earlier:
            description: What an event before the start of follow-up does to that person.
            enum: [refuse, exclude, ignore]
            default: refuse
      event:
        description: The values that mean follow-up ended in the event.
        $ref: "#/$defs/ending"
      competing:
        description: >-
          The values that mean it ended in a competing event, such as death from another cause. The
          event wins where both hold.
        $ref: "#/$defs/ending"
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

  visits:
    description: >-
      Examinations in order of time, for the visits analysis. Each takes its own table, or by default
      the study's.
    type: array
    default: []
    items:
      type: object
      additionalProperties: false
      properties:
        <<: *keyed
        rows:
          description: The rows that belong to this visit, in a table that holds several.
          $ref: "#/$defs/condition"
        time:
          description: >-
            When it took place: a column on the same clock as outcome.time, or a number that is the
            time since follow-up started. The last visit needs it.
          type: [string, number]
        drop:
          description: Its columns that must not be features, beside those under data.drop.
          $ref: "#/$defs/columns"
          default: []
        carry_forward:
          description: Whether a gap takes the person's value from the latest earlier visit.
          type: boolean
          default: true

  evaluation:
    type: object
    additionalProperties: false
    default: {}
    properties:
      scheme:
        description: >-
          kfold tests everyone once; holdout draws each test set afresh, as the paper did; column
          tests other sites or a later period.
        enum: [kfold, holdout, column]
        default: kfold
      column:
        description: With that scheme, the column that decides the splits. It is never a feature.
        type: string
      test:
        description: >-
          With that scheme, an entry per split, saying whom it tests: a value of the column, or a
          rule such as {above: 2004}. Everyone else is trained on.
        type: array
        minItems: 1
        items:
          type: [string, number, boolean, object]
          additionalProperties: false
          minProperties: 1
          properties:
            values: {$ref: "#/$defs/values"}
            below: {$ref: "#/$defs/limit"}
            above: {$ref: "#/$defs/limit"}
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
    items: {enum: [paper, imputation, feature_sets, cox, visits, extensions, clinical, external]}
    default: [paper]

  methods:
    description: Further methods to run, each imputer+selector+model, recommended, cox_svm or cox_svm_mixed.
    type: array
    items: {type: string}
    default: []

  cox:
    type: object
    additionalProperties: false
    default: {}
    properties:
      strata:
        description: A feature with a few levels, each of which gets its own baseline hazard.
        type: string
      coefficients:
        description: >-
          A published model's log hazard ratios, by feature, per unit of that column. An indicator is
          named column=level.
        type: object
        additionalProperties: {type: number}
        default: {}

  clinical:
    type: object
    additionalProperties: false
    default: {}
    properties:
      baseline:
        description: The features of a simple Cox model to beat, such as age and sex.
        $ref: "#/$defs/columns"
        default: []
      scores:
        description: >-
          Columns that hold existing scores to compare with, higher for a higher risk. They are
          never features.
        $ref: "#/$defs/columns"
        default: []
      thresholds:
        description: The risks, between 0 and 1, at which someone would be flagged.
        type: array
        items: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
        default: []
      subgroups:
        description: Columns to report by. A continuous one needs cuts.
        type: array
        default: []
        items:
          type: [string, object]
          additionalProperties: false
          required: [column]
          properties:
            column: {type: string}
            cuts: {type: array, minItems: 1, uniqueItems: true, items: {type: number}}
      freeze:
        description: The method to refit on everyone and save; recommended, or a linear one.
        type: string
        default: recommended

  frozen_model:
    description: A model.json from another study, for the external analysis to validate on this one.
    type: string

  published:
    description: Figures from elsewhere to show beside ours, by metric and then by method.
    type: object
    additionalProperties: false
    required: [source]
    properties:
      source: {type: string}
      auc: {type: object, additionalProperties: {type: number}}
      concordance: {type: object, additionalProperties: {type: number}}

  notice:
    description: A sentence to put on every table, figure and page.
    type: string

  privacy:
    type: object
    additionalProperties: false
    default: {}
    properties:
      min_count:
        description: >-
          A smaller number of people is hidden in descriptive tables, and a level that fewer people
          have gets no indicator.
        type: integer
        minimum: 1
        default: 5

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
      kernel_gamma:
        description: Kernel MCR's ridge penalties.
        $ref: "#/$defs/grid"
        default: [0.0001, 0.001, 0.01]
      regression_weight:
        description: In MCR for AUC, the weights of the regression beside the pairwise hinge.
        $ref: "#/$defs/grid"
        default: [0.1, 0.3, 1]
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
