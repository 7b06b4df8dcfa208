"""What dvc.lock says of a run."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from fairfit.errors import user_errors
from fairfit.files import Json, load_text


@dataclass(frozen=True)
class Lock:
    stages: dict[str, Json]

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        with user_errors(YAMLError, "dvc.lock is not valid YAML"):
            return cls((YAML(typ="safe").load(text) or {}).get("stages", {}))

    @classmethod
    def read(cls, folder: Path = Path()) -> Self:
        path = folder / "dvc.lock"
        return cls.parse(load_text(path) if path.exists() else "")

    def _entries(self, kind: str) -> dict[str, Json]:
        return {e["path"]: e for stage in self.stages.values() for e in stage.get(kind, [])}

    def md5(self, output: str) -> str | None:
        return self._entries("outs").get(output, {}).get("md5")

    def dependencies(self) -> dict[str, str]:
        """Return the MD5 of each, by path."""
        return {path: each.get("md5", "") for path, each in self._entries("deps").items()}

    def params(self, stage: str) -> Json:
        return dict(self.stages[stage]["params"]["params.yaml"])

    def fingerprint(self) -> str:
        """Return a hash of what went into the run. What came out may differ between machines."""
        outputs = self._entries("outs")
        inputs = [each for path, each in self._entries("deps").items() if path not in outputs]
        params = [self.stages[name].get("params") for name in sorted(self.stages)]
        text = repr(sorted(map(str, inputs))) + json.dumps(params, default=str)
        return hashlib.sha256(text.encode()).hexdigest()
