"""One script for each stage of dvc.yaml."""

import sys
from pathlib import Path

# An experiment runs in a copy of the project. If fairfit's source is in it, use that copy.
_source = Path("src").resolve()
if (_source / "fairfit").is_dir():
    sys.path.insert(0, str(_source))

from fairfit.process import set_up_process  # noqa: E402

set_up_process()
