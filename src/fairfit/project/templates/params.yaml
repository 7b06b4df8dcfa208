{#- The keys of a section that are set, and that have no line of their own. #}
{% macro others(section, listed) %}
{% for key, value in section.model_dump(exclude_defaults=true).items() if key not in listed.split() %}
  {{ key }}: {{ value | yaml }}
{% endfor %}
{% endmacro %}
{% macro dumped(section, key) %}{{ section.model_dump(include=[key])[key] | yaml }}{% endmacro %}
# Every choice that shapes the result. Edit it and run `dvc repro`, or try one: dvc exp run -S train.model=tree
code: {{ p.code | yaml }}  # every stage reruns when this changes

task:
  target: {{ p.task.target | yaml }}
  type: {{ p.task.type }}  # regression or classification
  loss: {{ p.task.loss }}  # of a regression: squared_error, poisson for counts, tweedie for costs with many zeros
  exposure: {{ p.task.exposure | yaml }}  # the time or size that a count or a cost was gathered over
  bounds: {{ p.task.bounds | list | yaml if p.task.bounds else "null" }}  # such as [0, 100]; null takes those that the target plainly has
  ordered: {{ p.task.ordered | yaml }}  # whether the classes are grades
  positive: {{ p.task.positive | yaml }}  # of two classes, the one to find
  id: {{ p.task.id | yaml }}  # copied to the predictions
  weight: {{ p.task.weight | yaml }}  # a column of sample weights
  tolerance: {{ p.task.tolerance }}  # what counts as close in regression, in percent or in units
  card:  # for the model card, in your own words
    use: {{ p.task.card.use | yaml }}
    not_for: {{ p.task.card.not_for | yaml }}
    error_cost: {{ p.task.card.error_cost | yaml }}  # and who bears it
    biases: {{ p.task.card.biases.model_dump() | yaml }}
    feedback: {{ p.task.card.feedback | yaml }}  # how the model's use could shape later data

ingest:
  source: {{ p.ingest.source | yaml }}  # a file, a folder of files or a URL
{{ others(p.ingest, "source") }}
validate:
  max_bad_rows: {{ p.validation.max_bad_rows }}  # the share of rows that may be set aside

clean:
  features: {{ p.clean.features | yaml }}  # empty means all
  drop: {{ p.clean.drop | yaml }}
  keep: {{ p.clean.keep | yaml }}  # columns to use though they look like identifiers or leaks
  excluded: {{ p.clean.model_dump(exclude_none=true).excluded | yaml }}  # identifiers, and leaks of a target, that stay out for good
  filter: {{ p.clean.filter | yaml }}  # such as "price > 1000 and `Lot Area` < 50000"
  derive: {{ dumped(p.clean, "derive") }}  # such as [{name: age, value: "sold - built"}]
  missing: {{ p.clean.missing }}  # impute or drop_rows
  oversampled: {{ p.clean.oversampled }}  # drop or keep rows that were made up to balance the classes

split:
  method: {{ p.split.method }}  # stable, random, stratified, time or given
  test_size: {{ p.split.test_size }}
  seed: {{ p.split.seed }}
  key: {{ p.split.key | yaml }}  # rows that are equal in these are the same case
  duplicates: {{ p.split.duplicates }}  # together, or apart where equal rows are different cases
  near_copies: {{ p.split.near_copies }}  # together, to link rows whose numbers are all but equal
  blank_key: {{ p.split.blank_key }}  # what stands in for a key that is blank
  group: {{ p.split.group | yaml }}  # such as a customer, whose rows all stay on one side
  time: {{ p.split.time | yaml }}  # for the method time, and for the score on the future
  test_file: {{ p.split.test_file | yaml }}  # for the method given: a file in the folder ingest.source
{{ others(p.split, "method test_size seed key duplicates near_copies blank_key group time test_file") }}
train:
  model: {{ p.train.model | yaml if p.train.model[1:] else p.train.model[0] }}  # auto, or one or a list of baseline, linear, ridge, lasso, logistic, knn, tree, forest, extra_trees, boosting
  params: {{ p.train.params | yaml }}  # for a named model, such as {max_leaf_nodes: 64}
  search: {{ p.train.search | yaml }}  # such as {max_leaf_nodes: [4, 16, 64]}
  metric: {{ p.train.metric }}  # auto is rmse, log_loss or the deviance
  folds: {{ p.train.folds }}
  seed: {{ p.train.seed }}
  target_transform: {{ p.train.target_transform }}  # auto, none or log
  outliers: {{ p.train.outliers }}  # auto may ignore, or keep, a few targets far from all others
  effort: {{ p.train.effort }}  # fast or thorough
  decision: {{ (p.train.decision.model_dump(exclude_defaults=true) or {"threshold": 0.5}) | yaml }}  # threshold, best, recall, top or costs
  interval: {{ p.train.interval }}  # how often a prediction interval should hold the actual value
  text_model: {{ p.train.text_model | yaml }}  # a sentence encoder for texts, such as Xenova/all-MiniLM-L6-v2
  monotone: {{ p.train.monotone.model_dump() | yaml }}  # columns along which the prediction may go only one way
  mitigate: {{ p.train.mitigate.model_dump() | yaml }}  # such as constrain: [sex]

bias_check:
  sensitive: {{ p.bias_check.sensitive | yaml }}
  justified: {{ dumped(p.bias_check, "justified") }}  # columns that rightly drive the outcome: [{column: age, reason: ...}]
  tolerance: {{ p.bias_check.tolerance }}  # the largest gap between a group and the rest
  criteria: {{ p.bias_check.criteria | yaml }}  # more metrics that count, such as selection_rate
{{ others(p.bias_check, "sensitive justified tolerance criteria") }}
check:
  limits: {{ dumped(p.check, "limits") }}  # such as [{metric: test.mae, max: 20000}]
  accepted: {{ dumped(p.check, "accepted") }}  # bias findings and regressions that you accept: [{id: ..., reason: ...}]
