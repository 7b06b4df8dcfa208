"""The file that pins a project to the fairfit and the libraries that made its results."""

import json
import re
from importlib import metadata
from pathlib import Path

from fairfit import __version__
from fairfit.errors import UserError
from fairfit.files import load_text

REQUIREMENTS = "fairfit-requirements.txt"


def require_pinned_version(code: Path) -> None:
    """`code` is the source folder in fairfit's own repository, and the requirements elsewhere."""
    pinned = (
        re.search(r"^# fairfit (\S+?),", load_text(code), re.MULTILINE) if code.is_file() else None
    )
    if pinned and pinned[1] != __version__:
        raise UserError(
            f"This project was made with fairfit {pinned[1]}, and {__version__} is running. "
            f"Run `fairfit upgrade`, or go back with `pip install -r {code}`."
        )


def installed_from() -> str | None:
    """The name fairfit is not ours on any registry, so it is always pinned by its place."""
    origin = json.loads(metadata.distribution("fairfit").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    url: str | None = origin.get("url")
    return url


def requirements_text(earlier: str = "") -> str:
    """Lines of `earlier` for other packages are kept: they may be the user's."""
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
    """Everything that fairfit needs, and DVC's drivers for remotes, at the installed versions."""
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
