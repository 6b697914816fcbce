# Stroke within ten years of the third examination, in the Framingham Heart Study's teaching data.
# The NHLBI altered it for anonymity: it is for teaching, and unfit for publication.
data:
  table: {builtin: framingham}
  id: RANDID
  exclude:
    - {column: PERIOD, values: [1, 2]}
    - {column: PREVSTRK, values: [1]}
  # The other outcomes, and their times.
  drop: [ANGINA, HOSPMI, MI_FCHD, ANYCHD, CVD, HYPERTEN,
         TIMEAP, TIMEMI, TIMEMIFC, TIMECHD, TIMECVD, TIMEDTH, TIMEHYP]
  aggregates:
    mean_pressure: [SYSBP, DIABP]
    heart_history: [PREVAP, PREVCHD, PREVMI]

outcome:
  time: {from: TIME, to: TIMESTRK}  # days
  event: {column: STROKE, values: [1]}
  competing: {column: DEATH, values: [1]}
  horizon: 3652

evaluation:
  scheme: kfold

# The Framingham stroke profile, less atrial fibrillation and ventricular hypertrophy, which this
# table does not record. Coronary heart disease stands for earlier cardiovascular disease.
manual_features: [AGE, SYSBP, BPMEDS, DIABETES, CURSMOKE, PREVCHD]

cox:
  strata: SEX

# The three examinations stand in the one long table.
visits:
  - {rows: {column: PERIOD, values: [1]}, time: TIME}
  - {rows: {column: PERIOD, values: [2]}, time: TIME}
  - {rows: {column: PERIOD, values: [3]}, time: TIME}

clinical:
  baseline: [AGE, SEX]
  thresholds: [0.05, 0.1]
  subgroups: [SEX, {column: AGE, cuts: [65]}]

analyses: [paper, imputation, feature_sets, cox, visits, extensions, clinical]
