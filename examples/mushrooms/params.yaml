code: fairfit-requirements.txt
task: {target: type, type: classification, positive: p}
ingest: {source: data/raw/mushrooms.csv}
validate: {}
clean: {}
split: {}
train: {model: tree}
bias_check: {}
check: {}
