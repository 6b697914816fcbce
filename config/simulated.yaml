# Stroke within five years, in a simulated cohort of the paper's size, under the paper's protocol.
# It holds no real people, and its results are no replication of the paper's numbers.
data:
  table: {builtin: simulated}
  id: id
  exclude:
    - {column: earlier_stroke, values: [1]}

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
