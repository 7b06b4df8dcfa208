"""Where a command may write."""

from contextlib import suppress
from pathlib import Path

from fairfit.config.params import load_params
from fairfit.errors import UserError


def require_writable(output: Path, suffixes: list[str], inputs: list[Path]) -> None:
    if output.suffix.lower() not in suffixes:
        raise UserError(f"The output must be a {' or '.join(suffixes[:2])} file, not {output}.")
    kept = [*inputs, *_training_data()]
    if any(output.resolve().is_relative_to(each.resolve()) for each in kept):
        raise UserError(
            f"The output {output} would overwrite or join your data or model. Choose another place."
        )


def _training_data() -> list[Path]:
    """Return the source of the project in this folder, if there is one."""
    with suppress(UserError):
        return [Path(load_params().ingest.source)]
    return []
