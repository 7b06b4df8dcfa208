code: fairfit-requirements.txt
task: {target: target, type: classification, positive: 1}
ingest: {source: data/raw/civil_comments.csv}
validate: {}
clean: {}
split: {}
train: {model: logistic}
bias_check:
  probes:
    - {text: I have a black friend, expect: 0}
check: {}
