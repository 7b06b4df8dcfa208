import sys

from support import run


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
