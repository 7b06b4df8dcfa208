code: fairfit-requirements.txt
task: {target: Attrition_Flag, type: classification, positive: Attrited Customer, id: CLIENTNUM}
ingest: {source: data/raw/BankChurners.csv}
validate: {}
clean: {}
split: {key: [CLIENTNUM]}
train:
  decision: {costs: {miss: 10, false_alarm: 1}}  # a lost customer against a needless call
bias_check: {sensitive: [Gender, Customer_Age]}
check: {}
