"""The data folder: where files lie, how they get there, and how large they may be."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from pickle import UnpicklingError
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import TypeAlias
from urllib.error import HTTPError
from zipfile import BadZipFile, ZipInfo
from zlib import error as CompressionError

PathLike: TypeAlias = str | os.PathLike[str]

MAX_UNPACKED_BYTES = 2**31
RETRY_DELAYS = (0.5, 2.0)


def data_folder(data_home: PathLike | None) -> Path:
    """The folder of all data sets. Nothing is created until something is downloaded."""
    chosen = data_home or os.environ.get("SKGRAPH_DATA")
    # sklearn.datasets.get_data_home names the same folder, but also creates it.
    default = Path(os.environ.get("SCIKIT_LEARN_DATA", "~/scikit_learn_data"), "skgraph")
    return Path(chosen or default).expanduser()


def ensure_file(path: Path, url: str, sha256: str | None, download_if_missing: bool) -> Path:
    """Download `url` to `path` unless it is there. A failed download leaves nothing behind."""
    if path.exists():
        return path
    if not download_if_missing:
        raise FileNotFoundError(
            f"{path} is missing. Pass download_if_missing=True, or save {url} there."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=path.parent) as folder:
            # The download is private to this user. A copy gets the umask's permissions.
            copyfile(_download(url, folder, sha256), Path(folder, "copy")).replace(path)
        return path
    except (OSError, HTTPException) as error:
        raise OSError(
            f"Could not download {url} ({error}). Check the name and the network, or save the "
            f"file as {path}, or set SKGRAPH_DATA to a folder that has it."
        ) from error


def _download(url: str, folder: str, sha256: str | None) -> Path:
    from sklearn.datasets import fetch_file  # Slow to import, and rarely needed.

    # fetch_file's own retries miss a dropped connection, and repeat a wrong name.
    for delay in RETRY_DELAYS:
        try:
            return fetch_file(url, folder, "download", sha256, n_retries=0)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                raise
            time.sleep(delay)
    return fetch_file(url, folder, "download", sha256, n_retries=0)


def check_unpacked_size(path: Path, members: Iterable[ZipInfo]) -> None:
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"it unpacks to {size:,} bytes, and the limit is {MAX_UNPACKED_BYTES:,}. "
            f"If you trust {path.name}, unpack it and load the folder"
        )


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Turn whatever a damaged file raises into one error that names it."""
    try:
        yield
    except (
        BadZipFile,
        CompressionError,
        EOFError,
        LookupError,
        UnpicklingError,
        ValueError,
    ) as error:
        raise ValueError(
            f"Cannot read {path}: {str(error).rstrip('.')}. "
            "If it is a damaged download, move it elsewhere and fetch it again."
        ) from error
