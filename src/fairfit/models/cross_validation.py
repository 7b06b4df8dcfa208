"""Trying candidates on shared folds, and saying how each one does as it ends."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from fairfit.metrics.scores import METRICS, loss, score
from fairfit.models.blending import Contest, cross_fitted
from fairfit.models.ensemble import Candidate
from fairfit.models.fitting import try_on_fold
from fairfit.models.workers import Workers
from fairfit.preparation.splitting import Sides
from fairfit.wording import count, figure

Progress = Callable[[str], None]


@dataclass(frozen=True)
class CrossValidation:
    folds: list[Sides]
    workers: Workers
    progress: Progress

    def enter(self, contest: Contest, candidates: list[Candidate]) -> Contest:
        """The contest with these candidates and their trials added."""
        folds, metric = self.folds, contest.metric
        self.progress(
            f"Cross-validating {count(len(candidates), 'candidate')} on {count(len(folds), 'fold')}"
        )
        jobs = [(each, fold, metric, not contest.blend) for each in candidates for fold in folds]
        results = self.workers.run(try_on_fold, jobs)
        for number, candidate in enumerate(candidates, 1):
            contest = contest.with_entry(candidate, list(islice(results, len(folds))))
            latest = replace(contest.only(len(contest.trials) - 1), calibrate=False)
            result = f"{METRICS[metric].label} {figure(score(metric, cross_fitted(latest)))}"
            self.progress(f"  {number} of {len(candidates)}: {candidate.name}: {result}")
        next(results, None)  # lets the workers finish
        return contest

    def enter_portfolio(
        self, contest: Contest, portfolio: list[Candidate], transform: str
    ) -> Contest:
        """Where a log target may help, the first tries both ways and the rest follow it."""
        log = transform == "log"
        if transform == "auto" and _has_long_upper_tail(contest):
            first, *portfolio = portfolio
            logged = replace(first, name=f"{first.name}, log target", log_target=True)
            contest = self.enter(contest, [first, logged])
            losses = [loss(contest.metric, cross_fitted(contest.only(each))) for each in (0, 1)]
            log = losses[1] < losses[0]
        return self.enter(contest, [replace(each, log_target=log) for each in portfolio])


def _has_long_upper_tail(contest: Contest) -> bool:
    y = np.concatenate(contest.truths)
    return bool(y.dtype.kind == "f" and y.min() >= 0 and y.mean() > 1.02 * np.median(y))
