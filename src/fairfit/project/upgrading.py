"""`fairfit upgrade`: bringing a project's copies of the shipped files up to date."""

from pathlib import Path

from fairfit import __version__
from fairfit.config.params import load_params
from fairfit.errors import UserError
from fairfit.files import load_json, load_text, save_bytes, save_text
from fairfit.project.requirements import (
    REQUIREMENTS,
    edited_install_line,
    is_pinned_to_another,
    requirements_text,
)
from fairfit.project.shipped import (
    MANIFEST,
    additions,
    digest,
    manifest_text,
    shipped_files,
    with_lines,
)


def upgrade() -> list[str]:
    """Replace the files that the user has not edited, and put the new one beside each other."""
    load_params()
    pins = Path(REQUIREMENTS)
    if not MANIFEST.exists():
        raise UserError(f"This folder was not set up by fairfit init: it has no {MANIFEST}.")
    try:
        manifest = dict(load_json(MANIFEST))
        written = dict(manifest["files"])
    except ValueError, KeyError, TypeError:
        raise UserError(f"{MANIFEST} is damaged. Restore it with git.") from None
    files, done = shipped_files(), []
    earlier = load_text(pins) if pins.exists() else ""
    own_line = edited_install_line(earlier, manifest.get("install"))
    renewed = {pins: requirements_text(earlier, own_line)}
    if own_line and is_pinned_to_another(pins):
        done.append(f"Kept your line `{own_line}` in {pins}. It must now install {__version__}.")
    for path, text in (files | renewed).items():
        now, before = load_text(path) if path.exists() else None, written.get(path.as_posix())
        deleted_workflow = now is None and before and path.suffix == ".yml"
        if now == text or deleted_workflow:
            continue
        if now is None or path == pins or digest(now) == before:
            save_text(text, path)
            done.append(f"Updated {path}.")
        elif digest(text) != before:
            save_text(text, f"{path}.new")
            done.append(
                f"Kept your {path}. The new one is {path}.new: merge the two, then delete it."
                " fairfit's changelog says what an edited file must change."
            )
    for path, lines in additions().items():
        save_bytes(with_lines(path, lines), path)
    save_text(manifest_text(files), MANIFEST)
    return [*done, f"The project is at fairfit {__version__}." + " Next: dvc repro" * bool(done)]
