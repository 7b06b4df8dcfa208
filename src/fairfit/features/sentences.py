"""Texts as vectors, from a pretrained sentence encoder in ONNX."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from fairfit.arrays import Array
from fairfit.errors import UserError, user_errors
from fairfit.preparation.identities import term_pattern
from fairfit.threads import n_threads

BESIDE_MODEL = "text_model"  # the folder in which an export has the files
_WEIGHTS, _TOKENIZER = ("onnx/model.onnx", "model.onnx"), "tokenizer.json"
_MAX_TOKENS = 256
_CACHED_TEXTS = 50_000
_MASK = "some"
_NEEDS_EXTRA = "train.text_model needs fairfit's `text` extra"
_offered: set[Path] = set()


def offer_folder(folder: Path) -> None:
    """Let encoders look around a model's folder. They take only files with the right hashes."""
    _offered.add(folder.resolve())


@dataclass(frozen=True)
class SentenceEncoder:
    source: str  # a folder, or a name on the Hugging Face Hub
    revision: str | None  # the commit on the hub
    weights_hash: str
    tokenizer_hash: str

    @classmethod
    def pinned(cls, source: str) -> Self:
        """Return the encoder that is there now."""
        folder = Path(source) if Path(source).is_dir() else _download(source, None)
        if not (files := _files_in(folder)):
            raise UserError(f"train.text_model: {source} must have {_WEIGHTS[0]} and {_TOKENIZER}.")
        return cls(source, None if Path(source).is_dir() else folder.name, *map(_sha256, files))

    def files(self) -> tuple[Path, Path]:
        """Return the weights and the tokenizer."""
        for folder in self._folders():
            files = _files_in(folder)
            if files and [*map(_sha256, files)] == [self.weights_hash, self.tokenizer_hash]:
                return files
        raise UserError(
            f"The text model {self.source} is not there, or is not the one that this model was"
            f" trained with. Put that one in a folder {BESIDE_MODEL} beside the model file."
        )

    def _folders(self) -> Iterator[Path]:
        for folder in sorted(_offered):
            yield folder / BESIDE_MODEL
            yield from (each / self.source for each in (folder, *folder.parents))
        yield _download(self.source, self.revision) if self.revision else Path(self.source)

    def transform(self, texts: pd.Series, masked: list[str]) -> Array:
        codes, distinct = pd.factorize(texts.fillna("").array)
        if masked:
            distinct = [term_pattern(masked).sub(_MASK, text.lower()) for text in distinct]
        with ThreadPoolExecutor(n_threads()) as pool:
            vectors = np.array(list(pool.map(_embedder(self), distinct)), np.float32)
        return np.asarray(vectors[codes])


def _files_in(folder: Path) -> tuple[Path, Path] | None:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    return (weights, folder / _TOKENIZER) if weights and (folder / _TOKENIZER).is_file() else None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(name: str, revision: str | None) -> Path:
    with user_errors(ImportError, _NEEDS_EXTRA):
        from huggingface_hub import hf_hub_download

    with user_errors(Exception, f"train.text_model: {name} is no folder, and cannot be downloaded"):
        folder = Path(hf_hub_download(name, _TOKENIZER, revision=revision)).parent
        with suppress(Exception):
            hf_hub_download(name, _WEIGHTS[0], revision=revision)
        if not _files_in(folder):
            hf_hub_download(name, _WEIGHTS[1], revision=revision)
    return folder


@cache
def _embedder(encoder: SentenceEncoder) -> Any:
    """Return the function from a text to the mean of its tokens' vectors, scaled to length 1."""
    with user_errors(ImportError, _NEEDS_EXTRA):
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

    onnxruntime.disable_telemetry_events()
    (weights, vocabulary), options = encoder.files(), onnxruntime.SessionOptions()
    # One text and one thread at a time, since padding or more threads would change the last bits.
    options.intra_op_num_threads = 1
    with user_errors(Exception, f"train.text_model: {encoder.source} cannot be loaded"):
        session = onnxruntime.InferenceSession(
            weights.read_bytes(), options, ["CPUExecutionProvider"]
        )
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
        compiled = tokenizer.compile()

    @lru_cache(_CACHED_TEXTS)
    def embed(text: str) -> Array:
        ids = np.array([compiled.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        states = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})
        mean = states[0].reshape(-1, states[0].shape[-1]).mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))

    return embed
