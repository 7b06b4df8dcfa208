import threading
from dataclasses import replace

import joblib
import numpy as np
import pytest
from support import training_data

from fairfit.errors import UserError
from fairfit.models.baseline import BASELINE
from fairfit.models.ensemble import Candidate
from fairfit.models.registry import FAMILIES
from fairfit.selection.fitting import fit_member
from fairfit.selection.workers import Workers
from fairfit.threads import n_threads


@pytest.mark.parametrize(
    ("cores", "cap", "rows", "automatic", "at_once", "share"),
    [
        (64, "", 1000, True, 4, 16),
        (64, "2", 1000, True, 2, 1),
        (64, "", 10**7, True, 4, 16),
        (16, "", 10**7, True, 2, 8),
        (4, "", 10**7, True, 1, 4),
        (4, "", 10**7, False, 4, 1),
    ],
)
def test_fits_share_all_the_cores(monkeypatch, cores, cap, rows, automatic, at_once, share):
    monkeypatch.setattr(joblib, "cpu_count", lambda: cores)
    monkeypatch.setenv("FAIRFIT_THREADS", cap)
    together = threading.Barrier(at_once, timeout=60)

    def job(_):
        together.wait()
        return threading.get_ident(), n_threads()

    with Workers(range(rows), automatic) as workers:
        threads, shares = zip(*workers.run(job, [()] * 4), strict=True)
    assert (len(set(threads)), set(shares)) == (at_once, {share})


@pytest.mark.parametrize("cap", ["0", "two", "-1"])
def test_a_cap_must_be_a_count(monkeypatch, cap):
    monkeypatch.setenv("FAIRFIT_THREADS", cap)
    with pytest.raises(UserError, match="FAIRFIT_THREADS"):
        n_threads()


def test_a_family_with_a_limit_on_rows_learns_from_a_sample_of_the_whole_table(monkeypatch):
    monkeypatch.setitem(FAMILIES, "baseline", replace(BASELINE, max_rows=200))
    data = training_data({"x": np.ones(2000)}, np.arange(2000.0))
    mean = fit_member(data, Candidate("mean", "baseline", "one_hot")).predict(data.matrix)[0]
    assert 0 < abs(mean - data.y.mean()) < 120
