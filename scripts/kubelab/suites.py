"""A suite on disk: a folder of scenarios."""

from collections.abc import Iterable
from pathlib import Path

from kubelab.errors import LabError


def scenarios_in(folders: Iterable[Path]) -> list[Path]:
    scenarios = []
    for folder in folders:
        if not (found := sorted(folder.glob("*.yaml"))):
            raise LabError(f"no cases in {folder}")
        scenarios += found
    return scenarios
