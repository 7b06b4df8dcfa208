code: fairfit-requirements.txt
task: {target: interest_level, type: classification}
ingest: {source: data/raw/rent.csv}
validate: {}
clean:
  filter: 1000 < price < 10000 and 40.55 < latitude < 40.94 and -74.1 < longitude < -73.67
  derive: [{name: price per room, value: price / (bedrooms + 1)}]
split: {}
train: {model: boosting}
bias_check: {}
check: {}
