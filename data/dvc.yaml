# This repository's own table. A stage of yours in front of ingest would stand here too.
stages:
  ames:
    wdir: ..
    cmd: python -m fairfit.project.examples ames data/raw/ames.csv
    deps:
      - src/fairfit/project/examples.py
    outs:
      - data/raw/ames.csv
