"""One script for each stage of dvc.yaml."""

import importlib.util
import sys
from pathlib import Path

# An experiment runs in a copy of the project. If fairfit's source is in it, use that copy.
_source = Path("src").resolve()
if (_source / "fairfit").is_dir():
    sys.path.insert(0, str(_source))

if importlib.util.find_spec("fairfit") is None:
    sys.exit(f"Error: {sys.executable} has no fairfit. Activate the environment that has it.")

from fairfit.process import cap_library_threads, collect_garbage_seldom, stop_quietly_on_ctrl_c  # noqa: E402

cap_library_threads()
collect_garbage_seldom()
stop_quietly_on_ctrl_c()
