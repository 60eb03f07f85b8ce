"""Calls the hdcsim program."""

import os
import pty
import re
import shutil
import subprocess
import sys
import tty
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

# What the program writes before each new state of its progress line.
WIPE = b"\r\033[K"


class Error(Exception):
    """Bad input, an operation that cannot be compiled, or a fault of the simulated program."""

    __module__ = "hdcsim"


def program() -> Path:
    """The wheel's own, or in a checkout the one that was built."""
    package = Path(__file__).resolve().parent
    places = package / "bin" / "hdcsim", package.parent.parent / "build" / "hdcsim"
    for place in places:
        if place.is_file():
            return place
    raise Error(f"the hdcsim program is in neither {places[0]} nor {places[1]}; run ./dev build")


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def show_progress(line: str) -> None:
    """Draws the program's progress line, with a bar for its first count. No text wipes it."""
    counts = [(int(a), int(b)) for a, b in re.findall(r"(\d+) of (\d+)", line.replace(",", ""))]
    done, size = 0.0, 20.0
    for finished, parts in counts:
        size /= max(parts, 1)
        done += finished * size
    text = f"[{'#' * int(done):<20}] {line}" if line else ""
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{text:<{width}.{width}}\r", end="", file=sys.stderr, flush=True)


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    # A terminal ends with an error where a pipe gives nothing.
    with suppress(OSError):
        yield from iter(lambda: stream.read(65536), b"")


def call(*arguments: str) -> tuple[int, str]:
    """Returns the exit status and the messages. However this ends, the process ends with it."""
    watched = is_watched()
    # The program shows its progress only to a terminal.
    reading, writing = pty.openpty() if watched else os.pipe()
    with open(reading, "rb", buffering=0) as stream:
        try:
            if watched:
                tty.setraw(writing)
            process = subprocess.Popen(
                [program(), *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=writing,
            )
        except ValueError as error:
            raise Error(f"an argument cannot be passed on: {error}") from None
        finally:
            os.close(writing)
        said = b""
        try:
            for chunk in chunks_of(stream):
                said += chunk
                if watched:
                    *_, line = said.rpartition(WIPE)
                    show_progress("" if b"\n" in line else line.decode(errors="replace"))
            process.wait()
        finally:
            process.kill()  # its own children die with it
            process.wait()
    lasting = b"".join(part for part in said.split(WIPE) if part.endswith(b"\n"))
    message = re.sub(r"(?m)^hdcsim: (error: )?", "", lasting.decode(errors="replace")).strip()
    return process.returncode, message or f"hdcsim ended with status {process.returncode}"
