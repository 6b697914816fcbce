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
