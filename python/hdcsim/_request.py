"""A workload with its options, as the words of a command."""

import hashlib
import json
import os
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np

from ._process import Error, call

if TYPE_CHECKING:
    from ._result import Result

Name = str | os.PathLike[str]
Values = Mapping[str, Any]


class Scratch:
    """A folder that lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="hdcsim-"))
        weakref.finalize(self, self._remove, self.path, os.getpid())

    @staticmethod
    def _remove(path: Path, owner: int) -> None:
        if os.getpid() == owner:  # and not a worker that was forked from it
            shutil.rmtree(path, ignore_errors=True)


@runtime_checkable
class Recorded(Protocol):
    """A recording, which this module must know without importing PyTorch."""

    def run(self, **options: Any) -> "Result": ...

    def _workload(self) -> Path: ...

    def _declare(self, parameters: Mapping[str, object]) -> None: ...


Subject = Name | Recorded


def listed(values: Any) -> list[Any]:
    return list(values) if np.iterable(values) and not isinstance(values, str) else [values]


def as_array(value: Any) -> "np.ndarray[Any, Any]":
    """A complex number becomes two real ones, as a recording holds it."""
    try:
        if hasattr(value, "detach"):
            narrow = value.is_floating_point() and value.itemsize < 4
            value = (value.float() if narrow else value).numpy(force=True)
        array = np.asarray(value)
        array = np.array(array.tolist()) if array.dtype == object else array
    except (TypeError, ValueError) as error:
        raise Error(f"expected a number, a path or an array: {error}") from None
    return np.stack([array.real, array.imag], -1) if np.iscomplexobj(array) else array


class Request:
    def __init__(
        self, subject: Subject | Sequence[Subject], options: Values, store: Path | None = None
    ) -> None:
        self.subject, self.store = subject, store
        self.scratch = Scratch()
        self.words: list[str] = []
        for name, given in options.items():
            flag = {"settings": "set", "parameters": "param"}.get(name, name.replace("_", "-"))
            self.add(flag, given)

    def add(self, flag: str, given: object) -> None:
        if isinstance(given, Mapping):
            for key, value in given.items():
                is_input = flag == "param" and self._takes_file(key)
                self.words.append(f"--{flag}={key}={self.text(value, is_input)}")
        elif isinstance(given, list | tuple):
            self.words += [f"--{flag}={self.text(value)}" for value in given]
        elif given is True:
            self.words.append(f"--{flag}")
        elif given is not None and given is not False:
            self.words.append(f"--{flag}={self.text(given)}")

    def _takes_file(self, name: str) -> bool:
        """Whether the subject is a saved recording with that input, which may be one number."""
        folder = self.subject
        return isinstance(folder, str | os.PathLike) and Path(folder, f"inputs/{name}.npy").exists()

    def text(self, value: Any, is_input: bool = False) -> str:
        """A value as the command line takes it. An array becomes a file."""
        if isinstance(value, os.PathLike):
            return os.path.abspath(value)  # so that it is not taken for a shipped name
        if isinstance(value, str):
            return value
        array = as_array(value)
        if array.ndim == 0 and not is_input:
            return str(array.item()).lower() if array.dtype == bool else str(array.item())
        file = self.new_file("array.npy")
        np.save(file, array, False)
        return str(self.kept(file))

    def new_file(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch.path), name)

    def kept(self, made: Path) -> Path:
        """A copy in the store, where a later sweep and Slurm's nodes find it by the same path.

        `made` is a file or folder that is alone in its own folder.
        """
        if self.store is None:
            return made
        digest = hashlib.sha256()
        for file in sorted(filter(Path.is_file, made.parent.rglob("*"))):
            digest.update(bytes(file.relative_to(made.parent)))
            digest.update(hashlib.sha256(file.read_bytes()).digest())
        folder = self.store.absolute() / digest.hexdigest()[:16]
        try:
            if not folder.exists():
                part = folder.with_suffix(".part")
                shutil.copytree(made.parent, part, dirs_exist_ok=True)
                part.chmod(self.store.stat().st_mode)
                part.rename(folder)
        except OSError as error:
            raise Error(f"cannot write in {self.store.parent}: {error}") from None
        return folder / made.name

    def call(self, command: str, *more: str) -> tuple[int, str]:
        several = isinstance(self.subject, list | tuple)
        operands = []
        for subject in listed(self.subject) if several else [self.subject]:
            name = self.kept(subject._workload()) if isinstance(subject, Recorded) else subject
            if not isinstance(name, str | os.PathLike):
                raise Error(f"expected a recording, a name or a path, not {subject!r}")
            operands.append(self.text(name))
        return call(command, *self.words, *more, "--", *operands)

    def report(self, command: str, *more: str) -> dict[str, Any]:
        """The JSON of a command. A wrong result is in it, and is no failure."""
        file = self.scratch.path / "report.json"
        file.unlink(missing_ok=True)
        status, message = self.call(command, f"--json={file}", *more)
        if status not in (0, 1) or not file.exists():
            raise Error(message)
        report: dict[str, Any] = json.loads(file.read_bytes())
        for doubt in report["warnings"] + [message] * status:
            warnings.warn(doubt, stacklevel=3)
        return report
