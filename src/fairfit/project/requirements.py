"""The file that pins a project to the fairfit and the libraries that made its results."""

import json
import re
from importlib import metadata
from pathlib import Path

from fairfit import __version__
from fairfit.errors import UserError
from fairfit.files import load_text

REQUIREMENTS = "fairfit-requirements.txt"


def _pinned_version(code: Path) -> str:
    """`code` is the source folder in fairfit's own repository, and the requirements elsewhere."""
    text = load_text(code) if code.is_file() else ""
    pinned = re.search(r"^# fairfit (\S+?),", text, re.MULTILINE)
    return pinned[1] if pinned else __version__


def is_pinned_to_another(code: Path) -> bool:
    return _pinned_version(code) != __version__


def require_pinned_version(code: Path) -> None:
    if is_pinned_to_another(code):
        raise UserError(
            f"This project was made with fairfit {_pinned_version(code)}, and {__version__} is"
            f" running. Run `fairfit upgrade`, or go back with `pip install -r {code}`."
        )


def installed_from() -> str | None:
    """Return the URL that fairfit was installed from. Its name is not ours on any registry."""
    origin = json.loads(metadata.distribution("fairfit").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    url: str | None = origin.get("url")
    return url


def requirements_text(earlier: str = "") -> str:
    """Return the pins, and the lines of `earlier` for other packages, which may be the user's."""
    origin = installed_from()
    own = (
        f"fairfit @ {origin}"
        if origin
        else "# fairfit @ (put the URL of its wheel or repository here)"
    )
    opening = (
        f"# fairfit {__version__}, and what it ran with. `fairfit upgrade` rewrites this file."
    )
    pins = sorted(_pins(), key=str.lower)
    pinned = {"", *map(_package, ["fairfit", *pins])}
    others = [line for line in earlier.splitlines() if _package(line) not in pinned]
    return "\n".join([opening, own, *pins, *others, ""])


def _package(line: str) -> str:
    return re.split(r"[^\w.-]", line.strip())[0].lower().replace("_", "-")


def _pins() -> set[str]:
    """Return all that fairfit needs, and DVC's drivers for remotes, at the installed versions."""
    from packaging.requirements import Requirement

    installed = {each.name for each in metadata.distributions()}
    pending = [
        ("fairfit", ""),
        *((name, "") for name in installed if name and name.startswith("dvc-")),
    ]
    seen: set[tuple[str, str]] = set()
    conditions: dict[str, set[str]] = {}
    while pending:
        name, extra = pending.pop()
        for needed in map(Requirement, metadata.requires(name) or []):
            if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                # A pin for one platform keeps its condition, so that CI on another can install.
                marker = str(needed.marker or "")
                conditions.setdefault(needed.name, set()).add("" if "extra" in marker else marker)
                fresh = {(needed.name, each) for each in ["", *needed.extras]} - seen
                seen |= fresh
                pending += fresh
        conditions.setdefault(name, {""})
    del conditions["fairfit"]
    found = ((metadata.distribution(name), min(markers)) for name, markers in conditions.items())
    return {
        f"{each.name}=={each.version}" + f" ; {marker}" * bool(marker) for each, marker in found
    }
