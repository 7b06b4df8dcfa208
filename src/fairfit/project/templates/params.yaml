# Every choice that shapes the result. Edit it and run `dvc repro`, or try one: dvc exp run -S train.model=tree
code: {{ p.code | yaml }}  # every stage reruns when this changes

task:
  target: {{ p.task.target | yaml }}
  type: {{ p.task.type }}  # regression or classification
  positive: {{ p.task.positive | yaml }}  # of two classes, the one to find
  id: {{ p.task.id | yaml }}  # copied to the predictions
  weight: {{ p.task.weight | yaml }}  # a column of sample weights
  tolerance: 10%  # what counts as close for an amount, in percent or in units
  card:  # for the model card, in your own words
    use: null
    not_for: null
    error_cost: null  # and who bears it
    biases: {historical: null, representation: null, measurement: null, aggregation: null, evaluation: null, deployment: null}
    feedback: null  # how the model's use could shape later data

ingest:
  source: {{ p.ingest.source | yaml }}  # a file, a folder of files or a URL
{% for key, value in p.ingest.model_dump(exclude_defaults=true).items() if key != "source" %}
  {{ key }}: {{ value | yaml }}
{% endfor %}

validate:
  max_bad_rows: 0.01  # the share of rows that may be set aside

clean:
  features: []  # empty means all
  drop: {{ p.clean.drop | yaml }}
  keep: {{ p.clean.keep | yaml }}  # columns to use though they look like identifiers or leaks
  filter: null  # such as "price > 1000 and `Lot Area` < 50000"
  derive: []  # such as [{name: age, value: "sold - built"}]
  missing: impute  # or drop_rows

split:
  method: {{ p.split.method }}  # stable, random, stratified, time or given
  test_size: 0.25
  seed: {{ p.split.seed }}
  key: {{ p.split.key | yaml }}  # rows that are equal in these are the same case
  duplicates: {{ p.split.duplicates }}  # together, or apart where equal rows are different cases
  group: {{ p.split.group | yaml }}  # such as a customer, whose rows all stay on one side
  time: {{ p.split.time | yaml }}  # for the method time
  test_file: {{ p.split.test_file | yaml }}  # for the method given: a file in the folder ingest.source

train:
  model: auto  # or one or a list of baseline, linear, ridge, lasso, logistic, knn, tree, forest, extra_trees, boosting
  params: {}  # for a named model, such as {max_leaf_nodes: 64}
  search: {}  # such as {max_leaf_nodes: [4, 16, 64]}
  metric: auto  # rmse or log_loss
  folds: 5
  seed: 42
  target_transform: auto  # auto, none or log
  effort: {{ p.train.effort }}  # fast or thorough
  decision: {{ "{best: f1}" if p.train.decision.best else "{threshold: 0.5}" }}  # threshold, best, recall, top or costs
  interval: 0.9  # how often a predicted range should hold the truth
  mitigate: {reweight: [], mask: false}  # such as reweight: [sex]

bias_check:
  sensitive: {{ p.bias_check.sensitive | yaml }}
  tolerance: 0.1  # the largest gap between a group and the rest
  criteria: []  # more measures that count, such as selection_rate

check:
  limits: []  # such as [{metric: test.mae, max: 20000}]
  accepted: []  # bias findings that you accept: [{id: ..., reason: ...}]
