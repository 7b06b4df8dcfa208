"""Fitting candidates on shared folds."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from fairfit.models.ensemble import Candidate
from fairfit.preparation.splitting import SplitIndices
from fairfit.selection.blending import cross_fit
from fairfit.selection.cv_results import CVResults
from fairfit.selection.fitting import fit_fold
from fairfit.selection.progress import Progress, Scored, Started
from fairfit.selection.workers import Workers

_SKEWED = 1.02  # the mean over the median, from which a log target is tried


@dataclass(frozen=True)
class CrossValidator:
    folds: list[SplitIndices]
    workers: Workers
    progress: Progress

    def add(self, cv: CVResults, candidates: list[Candidate]) -> CVResults:
        """Return the results with those of these candidates added."""
        self.progress(Started(len(candidates), len(self.folds)))
        jobs = [(c, fold, cv.metric.name, not cv.blend) for c in candidates for fold in self.folds]
        results = self.workers.run(fit_fold, jobs)
        for number, candidate in enumerate(candidates, 1):
            cv = cv.with_candidate(candidate, list(islice(results, len(self.folds))))
            score = cv.metric.score(cross_fit(replace(cv.only(-1), calibrate=False)))
            self.progress(Scored(number, len(candidates), candidate.name, cv.metric.name, score))
        next(results, None)  # lets the workers finish
        return cv

    def add_portfolio(
        self, cv: CVResults, portfolio: list[Candidate], transform: str, has_clock: bool
    ) -> CVResults:
        """The first candidate tries a log target and a trend where they may help, and the rest
        follow its best way."""
        y = np.concatenate(cv.y_true)
        first, *others = portfolio
        ways = [replace(first, log_target=transform == "log")]
        if transform == "auto" and cv.task.allows_log(y) and y.mean() > _SKEWED * np.median(y):
            ways.append(replace(first, name=f"{first.name}, log target", log_target=True))
        if has_clock:
            ways += [replace(each, name=f"{each.name}, trend", detrend=True) for each in ways]
        best = ways[0]
        if len(ways) > 1:
            cv, portfolio = self.add(cv, ways), others
            losses = [cv.metric.loss(cross_fit(cv.only(each))) for each in range(len(ways))]
            best = ways[int(np.argmin(losses))]
        alike = [replace(c, log_target=best.log_target, detrend=best.detrend) for c in portfolio]
        return self.add(cv, alike)
