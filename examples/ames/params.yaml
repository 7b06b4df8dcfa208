code: fairfit-requirements.txt
task: {target: SalePrice, type: regression, id: PID}
ingest: {source: data/raw/ames.csv}
validate: {}
clean:
  features: [Lot Area, Year Built, 1st Flr SF, 2nd Flr SF, Full Bath, Bedroom AbvGr, TotRms AbvGrd]
split: {method: random, key: [PID]}
train:
  model: tree
  metric: mae
  search: {max_leaf_nodes: [4, 16, 64, 128, 1024]}
bias_check: {sensitive: [Neighborhood]}
check: {}
