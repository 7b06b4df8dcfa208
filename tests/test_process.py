import sys
import threading

from support import run

from fairfit import process


def test_long_work_gives_signs_of_life_until_it_ends(monkeypatch):
    spoke, threads = threading.Event(), threading.active_count()
    monkeypatch.setattr(process, "say", lambda *_, **__: spoke.set())
    with process.signs_of_life(0.01):
        assert spoke.wait(60)
    assert threading.active_count() == threads


def test_ctrl_c_inside_a_failing_import_has_no_traceback():
    script = """
from fairfit.process import stop_quietly_on_ctrl_c
stop_quietly_on_ctrl_c()
try:
    raise KeyboardInterrupt
except BaseException:
    raise ImportError("initialisation failed")
"""
    done = run(sys.executable, "-c", script, check=False)
    assert (done.returncode, done.stderr) == (1, "Stopped.\n")
