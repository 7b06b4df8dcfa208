"""The file that pins a project to the fairfit and the libraries that made its results."""

import json
import re
from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from fairfit import __version__
from fairfit.errors import UserError
from fairfit.files import load_text

if TYPE_CHECKING:
    from packaging.requirements import Requirement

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


def install_line() -> str:
    origin = installed_from()
    return f"fairfit @ {origin}" if origin else "# fairfit @ (put its wheel's or repository's URL)"


def edited_install_line(earlier: str, written: str | None) -> str | None:
    """Return the user's own line for fairfit. `written` is ours, where the project recorded it."""

    def is_ours(line: str) -> bool:
        if written:
            return line == written
        return _place(line) == _place(install_line()) or line.startswith("fairfit @ file://")

    lines = (line.strip() for line in earlier.splitlines())
    named = (n for n in lines if _package(n) == "fairfit" or re.match(r"(-e |[^#-]).*/fairfit", n))
    return next((line for line in named if not is_ours(line)), None)


def _place(line: str) -> str:
    """Return the line without the commit that it names."""
    return re.sub(r"@[0-9a-f]{40}$", "", line)


def requirements_text(earlier: str = "", own: str | None = None) -> str:
    """Return the pins, and the lines of `earlier` for other packages, which may be the user's."""
    opening = (
        f"# fairfit {__version__}, and what it ran with. `fairfit upgrade` rewrites this file."
    )
    drivers = [e.name for e in metadata.distributions() if e.name and e.name.startswith("dvc-")]
    has_text_extra = all(
        find_spec(each) for each in ("huggingface_hub", "onnxruntime", "tokenizers")
    )
    pinned = pins([*needs("fairfit", "text" * has_text_extra), *drivers])
    known = {"", *map(_package, ["fairfit", *pinned])}
    others = [n for n in earlier.splitlines() if _package(n) not in known and n.strip() != own]
    return "\n".join([opening, own or install_line(), *pinned, *others, ""])


def _package(line: str) -> str:
    return re.split(r"[^\w.-]", line.strip())[0].lower().replace("_", "-")


def needs(name: str, extra: str = "") -> list[str]:
    """Return the names of the packages that an installed one requires here."""
    return [each.name for each in _requirements(name, extra)]


def _requirements(name: str, extra: str) -> list[Requirement]:
    from packaging.requirements import Requirement

    listed = map(Requirement, metadata.requires(name) or [])
    return [each for each in listed if not each.marker or each.marker.evaluate({"extra": extra})]


def pins(names: Iterable[str]) -> list[str]:
    """Return these packages and all that they need, at the installed versions."""
    conditions = {_package(name): {""} for name in names}
    pending = [(name, "") for name in conditions]
    seen = set(pending)
    while pending:
        for needed in _requirements(*pending.pop()):
            # A pin for one platform keeps its condition, so that CI on another can install.
            marker = str(needed.marker or "")
            markers = conditions.setdefault(_package(needed.name), set())
            markers.add("" if "extra" in marker else marker)
            fresh = {(needed.name, each) for each in ["", *needed.extras]} - seen
            seen |= fresh
            pending += fresh
    found = ((metadata.distribution(name), min(markers)) for name, markers in conditions.items())
    lines = {f"{e.name}=={e.version}" + f" ; {marker}" * bool(marker) for e, marker in found}
    return sorted(lines, key=str.lower)
