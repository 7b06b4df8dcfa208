code: fairfit-requirements.txt
task: {target: price, type: regression}
ingest: {source: data/raw/rent.csv}
validate: {}
clean:
  filter: 1000 < price < 10000 and 40.55 < latitude < 40.94 and -74.1 < longitude < -73.67
  drop: [interest_level]  # not known when the price is set
split: {key: [bathrooms, bedrooms, longitude, latitude]}
train: {}
bias_check: {}
check: {}
