code: fairfit-requirements.txt
task: {target: SalePrice, type: regression, id: Id}
ingest: {source: data/raw/house_prices_train.csv}
validate: {}
clean:
  derive:
    - {name: TotalSF, value: TotalBsmtSF + GrLivArea}
    - {name: Age, value: YrSold - YearBuilt}
split: {}
train: {metric: rmsle}
bias_check: {}
check: {}
