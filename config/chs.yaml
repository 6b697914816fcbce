# The Cardiovascular Health Study, as BioLINCC distributes it, under the paper's protocol.
#
# UNTESTED ON THE REAL FILES. They are given out only under an agreement with the NHLBI. This layout
# comes from public analysis code, and has been run on simulated files alone.
#
# Copy this file into the folder that holds BASELINE/ and EVENTS/, and run the audit first. The paper
# had 4,988 people of the original cohort, 796 features and 299 strokes. To come close, exclude the
# cohort that was recruited later, and declare the 9 and 99 codes that the audit lists.
data:
  table: BASELINE/basebothfinal.csv
  id: IDNO
  exclude:
    - {column: [STBLMOD, STRKBASE], values: [1]}
  max_missing: 0.6

outcome:
  events: {table: EVENTS/events.csv, time: TTOEVENT, earlier: exclude}
  time: CENSTIME  # days
  event: {column: EVTYPE, values: [3], where: {INCREC: [1]}}
  competing: {column: EVTYPE, values: [9, 11]}
  horizon: 1826
  censoring: paper

evaluation:
  scheme: holdout
  test_fraction: 0.1
  splits: 5
  folds: 10

# The usual risk factors. They are not Lumley's 16, which we could not verify.
manual_features: [AGE2, GEND01, AVZMSYS, AVZMDIA, CRE44, GLU44, DIABADA, ECGLVH, AFIB, MIBLMOD, SMOKE,
                  HTNMED06]

notice: This study file's reading of the CHS layout is untested on the real files. Check the audit.

published:
  source: Khosla et al. (KDD 2010), whose hand-picked features were Lumley's 16
  auc:
    median+cm+mcr: 0.777
    median+cm+svm: 0.774
    median+l1lr+mcr: 0.771
    median+l1lr+svm: 0.764
    median+manual+mcr: 0.765
    median+manual+svm: 0.753
    median+forward+svm: 0.751
    median+l1cox+cox: 0.747
    median+manual+cox: 0.734
    median+mean_auc+svm: 0.759
    regression+cm+svm: 0.768
    regem+cm+svm: 0.765
    mean+cm+svm: 0.765
  concordance:
    median+cm+mcr: 0.770
    median+manual+mcr: 0.757
    median+cm+svm: 0.760
    median+manual+svm: 0.747
    median+cm_mcr+cox: 0.737
    median+manual+cox: 0.730
