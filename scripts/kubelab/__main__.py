"""The entry point: `python3 scripts/kubelab COMMAND ...`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if not __package__:  # run as a folder: Python searches the package, not the folder holding it
        sys.path[0] = str(Path(__file__).resolve().parent.parent)
    from kubelab.cli import main

    sys.exit(main())
