"""The command line, for those who installed the wheel."""

import os
import sys

from ._process import program


def main() -> None:
    os.execv(program(), ["hdcsim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
