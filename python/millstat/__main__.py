"""The `millstat` command."""

import os
import signal
import sys

from ._native import run_command


def main() -> int:
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Engines run on the Python that has this package, even if its environment is not activated.
    os.environ.setdefault("MILLSTAT_PYTHON", sys.executable)
    return run_command(["millstat", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
