"""Record fresh random cases from real control planes, and check schedsim on them.

The same seed gives the same scenarios. The recordings stay in --out, where the check commands can
run a failed one again. A timeline whose two takes disagree is left out, and counted as unstable.
"""

from __future__ import annotations

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from kubelab.binaries import RELEASES, VERSIONS, require_schedsim
from kubelab.decisions import check as decisions
from kubelab.decisions.generate import GENERATORS
from kubelab.decisions.record import decision_plane, record_suite, serves
from kubelab.errors import LabError
from kubelab.suites import scenarios_in
from kubelab.timelines import check as timelines
from kubelab.timelines.case import Case
from kubelab.timelines.generate import RANDOM, write_stories
from kubelab.timelines.record import add_recording_arguments, record_cases

SUITES = [*GENERATORS, *RANDOM]


@dataclass
class Tally:
    matched: int
    differed: int
    unstable: int = 0


def try_decisions(args: argparse.Namespace, release: str | None, out: Path) -> dict[str, Tally]:
    """The suites of a named release go to a folder of that name."""
    names = [Path(release or "", suite) for suite in args.suite or SUITES if suite in GENERATORS]
    if not names:
        return {}
    with decision_plane(release) as plane:
        names = [name for name in names if serves(plane, name.name)]
        for folder in (out / name for name in names):
            print(f"recording {folder}", flush=True)
            folder.mkdir(parents=True)
            record_suite(plane, folder.name, args.seed, args.count, folder, release)
    return {
        str(name): Tally(*decisions.check_cases(args.schedsim, scenarios_in([out / name])))
        for name in names
    }


def try_timelines(args: argparse.Namespace, folder: Path) -> Tally:
    """A timeline counts once for each policy or release."""
    print(f"recording {folder}", flush=True)
    paths = write_stories(RANDOM[folder.name](args.seed, args.timelines), folder)
    cases = [Case.load(path) for path in paths]
    recorded = [case.path for case in record_cases(cases, args.requeue or RELEASES, args.planes)]
    for unstable in set(paths) - set(recorded):
        unstable.rename(unstable.with_suffix(".unstable"))
    return Tally(*timelines.check_cases(args.schedsim, recorded), len(paths) - len(recorded))


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schedsim", metavar="SCHEDSIM")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--suite", action="append", choices=SUITES, help="may be repeated")
    for flag, default, unit in [("--count", 20, "decisions"), ("--timelines", 3, "timelines")]:
        described = f"{unit} in each suite (default: {default})"
        parser.add_argument(flag, type=positive, default=default, metavar="N", help=described)
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new temporary folder")
    add_recording_arguments(parser)


def run(args: argparse.Namespace) -> int:
    require_schedsim(args.schedsim)
    out = args.out or Path(tempfile.mkdtemp(prefix=f"kubelab-seed-{args.seed}-"))
    folders = {suite: out / suite for suite in args.suite or SUITES}
    releases = [release for release in args.requeue or [] if release in VERSIONS]
    for folder in [*folders.values(), *(out / release for release in releases)]:
        if folder.exists():
            raise LabError(f"{folder} exists already: choose another --out")
    tallies: dict[str, Tally] = {}
    for release in releases or [None]:
        tallies |= try_decisions(args, release, out)
    tallies |= {suite: try_timelines(args, folders[suite]) for suite in folders if suite in RANDOM}
    print(f"\n{'suite':20}{'matched':>10}{'differed':>10}{'unstable':>10}")
    for suite, tally in tallies.items():
        print(f"{suite:20}{tally.matched:10}{tally.differed:10}{tally.unstable:10}")
    agreed = any(tally.matched for tally in tallies.values())
    return 0 if agreed and not any(tally.differed for tally in tallies.values()) else 1
