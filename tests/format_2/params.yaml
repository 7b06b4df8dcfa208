# Every choice that shapes the result. Edit it and run `dvc repro`, or try one: dvc exp run -S train.model=tree
code: fairfit-requirements.txt    # every stage reruns when this changes

task:
  target: price
  type: regression  # regression or classification
  loss: squared_error  # of a regression: squared_error, poisson for counts, tweedie for costs with many zeros
  exposure:       # the time or size that a count or a cost was gathered over
  bounds:       # such as [0, 100]; null takes those that the target plainly has
  ordered: false  # whether the classes are grades
  positive:       # of two classes, the one to find
  id: house_id    # copied to the predictions
  weight:       # a column of sample weights
  tolerance: 10%  # what counts as close in regression, in percent or in units
  card:  # for the model card, in your own words
    use:
    not_for:
    error_cost:       # and who bears it
    biases: {historical: null, representation: null, measurement: null, 
        aggregation: null, evaluation: null, deployment: null}
    feedback:       # how the model's use could shape later data

ingest:
  source: table.csv    # a file, a folder of files or a URL

validate:
  max_bad_rows: 0.01  # the share of rows that may be set aside

clean:
  features: []  # empty means all
  drop: []
  keep: []  # columns to use though they look like identifiers or leaks
  excluded: []  # identifiers, and leaks of a target, that stay out for good
  filter: price > 1000 # such as "price > 1000 and `Lot Area` < 50000"
  derive:     # such as [{name: age, value: "sold - built"}]
  - name: roomy
    value: area / rooms
  missing: impute  # impute or drop_rows
  oversampled: drop  # drop or keep rows that were made up to balance the classes

split:
  method: stable  # stable, random, stratified, time or given
  test_size: 0.25
  seed: 42
  key: [house_id]    # rows that are equal in these are the same case
  duplicates: together  # together, or apart where equal rows are different cases
  near_copies: apart  # together, to link rows whose numbers are all but equal
  blank_key: row  # what stands in for a key that is blank
  group:       # such as a customer, whose rows all stay on one side
  time:       # for the method time, and for the score on the future
  test_file:       # for the method given: a file in the folder ingest.source

train:
  model: auto  # auto, or one or a list of baseline, linear, ridge, lasso, logistic, knn, tree, forest, extra_trees, boosting
  params: {}  # for a named model, such as {max_leaf_nodes: 64}
  search: {}  # such as {max_leaf_nodes: [4, 16, 64]}
  metric: auto  # auto is rmse, log_loss or the deviance
  folds: 2
  seed: 42
  target_transform: auto  # auto, none or log
  outliers: ignore  # auto may ignore, or keep, a few targets far from all others
  effort: fast  # fast or thorough
  decision: {threshold: 0.5}  # threshold, best, recall, top or costs
  interval: 0.9  # how often a prediction interval should hold the actual value
  text_model:       # a sentence encoder for texts, such as Xenova/all-MiniLM-L6-v2
  monotone: {increasing: [], decreasing: []}  # columns along which the prediction may go only one way
  mitigate: {constrain: [], reweight: [], mask: false, terms: []}  # such as constrain: [sex]

bias_check:
  sensitive: []
  justified: []  # columns that rightly drive the outcome: [{column: age, reason: ...}]
  tolerance: 0.1  # the largest gap between a group and the rest
  criteria: []  # more metrics that count, such as selection_rate

check:
  limits: []  # such as [{metric: test.mae, max: 20000}]
  accepted: []  # bias findings and regressions that you accept: [{id: ..., reason: ...}]
