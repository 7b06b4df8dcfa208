stages:
  ingest:
    cmd: python -m stages.ingest
    deps:
      - ${code}
      - stages/__init__.py
      - stages/ingest.py
      - ${ingest.source}
    params: [ingest]
    outs:
      - data/ingested.parquet
      - reports/ingest.json

  validate:
    cmd: python -m stages.validate
    deps:
      - ${code}
      - stages/__init__.py
      - stages/validate.py
      - schema.yaml
      - checks.py
      - data/ingested.parquet
      - reports/ingest.json
    params: [ingest, validate]
    outs:
      - data/validated.parquet
      - reports/validate.json
      - reports/rejected.csv
    metrics:
      - metrics/validate.json: {cache: false}

  clean:
    cmd: python -m stages.clean
    deps:
      - ${code}
      - stages/__init__.py
      - stages/clean.py
      - schema.yaml
      - data/validated.parquet
    params: [task, ingest, clean, split]
    outs:
      - data/clean.parquet
      - reports/clean.json
    metrics:
      - metrics/clean.json: {cache: false}

  split:
    cmd: python -m stages.split
    deps:
      - ${code}
      - stages/__init__.py
      - stages/split.py
      - data/clean.parquet
      - reports/clean.json
    params: [split]
    outs:
      - data/train.parquet
      - data/test.parquet
      - data/sides.parquet
      - reports/split.json

  train:
    cmd: python -m stages.train
    deps:
      - ${code}
      - stages/__init__.py
      - stages/train.py
      - data/train.parquet
      - reports/clean.json
    params: [split, train, bias_check]
    outs:
      - models/model.fairfit
      - data/cv_predictions.parquet
      - reports/train.json
    metrics:
      - metrics/train.json: {cache: false}
    plots:
      - metrics/plots/leaderboard.json:
          {cache: false, template: bar_horizontal, x: cv, y: candidate, title: Cross-validated score}

  evaluate:
    cmd: python -m stages.evaluate
    deps:
      - ${code}
      - stages/__init__.py
      - stages/evaluate.py
      - models/model.fairfit
      - data/train.parquet
      - data/cv_predictions.parquet
      - data/test.parquet
    params: [task, split]
    outs:
      - data/test_predictions.parquet
      - reports/evaluate.json
    metrics:
      - metrics/evaluate.json: {cache: false}
    plots:
      - metrics/plots/deciles.json:
          {cache: false, template: simple, x: predicted, y: actual, title: Actual by decile of prediction}
      - metrics/plots/importance.json:
          {cache: false, template: bar_horizontal_sorted, x: importance, y: column, title: Importance}

  bias_check:
    cmd: python -m stages.bias_check
    deps:
      - ${code}
      - stages/__init__.py
      - stages/bias_check.py
      - models/model.fairfit
      - data/train.parquet
      - data/cv_predictions.parquet
      - data/test.parquet
      - data/test_predictions.parquet
    params: [split, bias_check]
    outs:
      - reports/bias_check.json
    metrics:
      - metrics/bias_check.json: {cache: false}

  finalize:
    cmd: python -m stages.finalize
    deps:
      - ${code}
      - stages/__init__.py
      - stages/finalize.py
      - models/model.fairfit
      - data/clean.parquet
      - reports/evaluate.json
    params: [task, clean, split, train, bias_check]
    outs:
      - models/final.fairfit
      - reports/finalize.json

  report:
    cmd: python -m stages.report
    deps:
      - ${code}
      - stages/__init__.py
      - stages/report.py
      - data/clean.parquet
      - data/sides.parquet
      - data/cv_predictions.parquet
      - data/test_predictions.parquet
      - reports/ingest.json
      - reports/validate.json
      - reports/clean.json
      - reports/split.json
      - reports/train.json
      - reports/evaluate.json
      - reports/bias_check.json
      - reports/finalize.json
    params: [task, ingest, clean, split, train]
    outs:
      - reports/report.html
      - reports/model_card.md

artifacts:
  model:
    path: models/final.fairfit
    type: model
    desc: The model for use, refitted on all rows
