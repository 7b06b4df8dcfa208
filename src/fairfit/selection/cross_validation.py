"""Fitting candidates on shared folds."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from fairfit.models.ensemble import Candidate
from fairfit.models.linear import RIDGE_PATH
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
        follow its best way. Trees can hide a wrong trend, so there a linear model tries too."""
        y, ways = np.concatenate(cv.y_true), [(transform == "log", False)]
        if transform == "auto" and cv.task.allows_log(y) and y.mean() > _SKEWED * np.median(y):
            ways.append((True, False))
        ways += [(log_target, True) for log_target, _ in ways if has_clock]
        best = ways[0]
        if len(ways) > 1:
            n_probes = 1 + (has_clock and portfolio[1].family == RIDGE_PATH.name)
            probes, portfolio = portfolio[:n_probes], portfolio[n_probes:]
            cv = self.add(cv, [_named(each, *way) for way in ways for each in probes])
            losses = [cv.metric.loss(cross_fit(cv.only(n))) for n in range(len(cv.candidates))]
            best = ways[int(np.argmin(losses)) // n_probes]
        return self.add(cv, [_named(each, *best) for each in portfolio])


def _named(candidate: Candidate, log_target: bool, detrend: bool) -> Candidate:
    name = candidate.name + ", log target" * log_target + ", trend" * detrend
    return replace(candidate, name=name, log_target=log_target, detrend=detrend)
