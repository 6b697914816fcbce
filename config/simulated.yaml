# Stroke within five years, in a simulated cohort of the paper's size, under the paper's protocol.
# It holds no real people, and its results are no replication of the paper's numbers.
data:
  table: {builtin: simulated}
  id: id
  exclude:
    - {column: earlier_stroke, values: [1]}
  aggregates:
    questionnaire_01: [q01_01, q01_02, q01_03, q01_04, q01_05, q01_06, q01_07, q01_08, q01_09, q01_10]
    questionnaire_02: [q02_01, q02_02, q02_03, q02_04, q02_05, q02_06, q02_07, q02_08, q02_09, q02_10]
    questionnaire_03: [q03_01, q03_02, q03_03, q03_04, q03_05, q03_06, q03_07, q03_08, q03_09, q03_10]
    questionnaire_04: [q04_01, q04_02, q04_03, q04_04, q04_05, q04_06, q04_07, q04_08, q04_09, q04_10]
    questionnaire_05: [q05_01, q05_02, q05_03, q05_04, q05_05, q05_06, q05_07, q05_08, q05_09, q05_10]
    questionnaire_06: [q06_01, q06_02, q06_03, q06_04, q06_05, q06_06, q06_07, q06_08, q06_09, q06_10]
    questionnaire_07: [q07_01, q07_02, q07_03, q07_04, q07_05, q07_06, q07_07, q07_08, q07_09, q07_10]
    questionnaire_08: [q08_01, q08_02, q08_03, q08_04, q08_05, q08_06, q08_07, q08_08, q08_09, q08_10]
    questionnaire_09: [q09_01, q09_02, q09_03, q09_04, q09_05, q09_06, q09_07, q09_08, q09_09, q09_10]
    questionnaire_10: [q10_01, q10_02, q10_03, q10_04, q10_05, q10_06, q10_07, q10_08, q10_09, q10_10]
    questionnaire_11: [q11_01, q11_02, q11_03, q11_04, q11_05, q11_06, q11_07, q11_08, q11_09, q11_10]
    questionnaire_12: [q12_01, q12_02, q12_03, q12_04, q12_05, q12_06, q12_07, q12_08, q12_09, q12_10]
    questionnaire_13: [q13_01, q13_02, q13_03, q13_04, q13_05, q13_06, q13_07, q13_08, q13_09, q13_10]

outcome:
  time: days
  event: {column: stroke, values: [1]}
  competing: {column: death, values: [1]}
  horizon: 1826

evaluation:
  scheme: holdout
  test_fraction: 0.1

manual_features: [age, male, systolic, diastolic, treated, glucose, diabetes, fibrillation,
                  hypertrophy, infarction, stenosis, creatinine, smoker, walk_time, cholesterol,
                  body_mass]

cox:
  strata: clinic

visits:
  - {time: 0}
  - {table: {builtin: simulated_visits}, rows: {column: visit, values: [2]}, time: visit_day}
  - {table: {builtin: simulated_visits}, rows: {column: visit, values: [3]}, time: visit_day}

# Add any of imputation, feature_sets, cox, visits, extensions and clinical.
analyses: [paper]
