"""Where an operation comes from, in the user's terms."""

import linecache
import os
import sys
import sysconfig
from contextvars import ContextVar
from functools import cache
from types import FrameType
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch

REGIONS: ContextVar[tuple[str, ...]] = ContextVar("regions", default=())
LIBRARIES = {"hdcsim", "torch", "torchhd"}
INSTALLED = tuple(sysconfig.get_path(kind) + os.sep for kind in ("stdlib", "purelib", "platlib"))
CALLS_MODULE = torch.nn.Module._call_impl.__code__


class Origin(NamedTuple):
    file: str
    line: int
    text: str
    layer: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@cache
def is_installed(file: str) -> bool:
    return file.startswith((*INSTALLED, "<frozen")) or f"{os.sep}site-packages{os.sep}" in file


class Origins:
    def __init__(self, opener: FrameType) -> None:
        """`opener` has the `with` statement, so its file is the user's wherever it lies."""
        self._own_file = opener.f_code.co_filename
        self._last = opener.f_code.co_filename, opener.f_lineno
        self._names: WeakKeyDictionary[torch.nn.Module, dict[int, str]] = WeakKeyDictionary()

    def _is_users(self, frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        return file == self._own_file or not (package in LIBRARIES or is_installed(file))

    def _layer(self, modules: list[torch.nn.Module]) -> str:
        """The innermost module that the outermost has a name for."""
        if not modules:
            return ""
        root = modules[-1]
        if root not in self._names:
            named = root.named_modules(prefix=type(root).__name__)
            self._names[root] = {id(module): name for name, module in named}
        names = self._names[root]
        return next(names[id(module)] for module in modules if id(module) in names)

    def here(self) -> Origin:
        place, modules = None, []
        frame: FrameType | None = sys._getframe(1)
        while frame is not None:
            if frame.f_code is CALLS_MODULE:
                modules.append(frame.f_locals["self"])
            elif place is None and self._is_users(frame):
                place = frame.f_code.co_filename, frame.f_lineno or 1
            frame = frame.f_back
        self._last = place or self._last
        return Origin(*self._last, linecache.getline(*self._last).strip(), self._layer(modules))
