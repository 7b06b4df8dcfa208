"""What the DVC remote has."""

from contextlib import suppress

from fairfit.project.tools import dvc_repo


def unpushed_data() -> list[str] | None:
    """Return what the remote lacks and no stage can rebuild; None if it is out of reach."""
    with dvc_repo() as repo, suppress(Exception):  # each remote's driver has its own errors
        remote = repo.cloud.get_remote()
        # DVC takes a folder that is not there for an empty remote.
        if remote.fs.protocol != "local" or remote.fs.isdir(remote.path):
            rebuilt = {str(out) for stage in repo.index.stages if stage.cmd for out in stage.outs}
            states = repo.status(cloud=True).items()
            return [name for name, state in states if state != "deleted" and name not in rebuilt]
    return None
