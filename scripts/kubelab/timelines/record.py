"""Play scenarios against real control planes and write NAME.expected.json beside each.

Every policy or release is played twice, on separate control planes. Only what both takes agree on
is expected.
"""

from __future__ import annotations

import argparse
import dataclasses
import hashlib
import itertools
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from kubelab.api import ApiError, Json
from kubelab.binaries import RELEASES, SCHEDULERS, VERSIONS, install_control_plane, policy_of
from kubelab.control_plane import ControlPlane
from kubelab.errors import LabError
from kubelab.timelines.case import Case, find_cases
from kubelab.timelines.consensus import Unstable, consensus
from kubelab.timelines.playback import Attempt, Playback, Take

TAKES = 2
MOST_PLANES = TAKES * len(RELEASES)
#: A take in which the machine fell further behind than this is played again, up to TRIES times.
MAX_LAG_SECONDS = 0.8
TRIES = 3


class Studio:
    """Plays one take of each case on a control plane of its own, started on first need."""

    def __init__(self, policy: str, number: int, cases: list[Case], cache: Path | None) -> None:
        self.release, self.number, self.cache = SCHEDULERS[policy], number, cache
        self.cases = [case for case in cases if policy_of(policy) in case.policies]
        self.takes: dict[Path, Future[Take]] = {case.path: Future() for case in self.cases}
        self.plane: ControlPlane | None = None
        self.planes = ExitStack()

    def work(self) -> None:
        with self.planes:
            for case in self.cases:
                if (take := self.takes[case.path]).set_running_or_notify_cancel():
                    try:
                        take.set_result(self.recall_or_play(case))
                    except Exception as error:  # raised again in the thread that asks for the take
                        take.set_exception(error)

    def cancel(self) -> None:
        for take in self.takes.values():
            take.cancel()

    def recall_or_play(self, case: Case) -> Take:
        if self.cache is None:
            return self.play(case)
        played = [case.config, case.feature_gates, case.objects, case.events, case.until]
        digest = hashlib.sha256(json.dumps(played).encode()).hexdigest()[:12]
        file = self.cache / f"{case.path.stem}.{digest}.{self.release}.{self.number}.json"
        if not file.exists():
            file.write_text(json.dumps(dataclasses.asdict(self.play(case))))
        fields = json.loads(file.read_text())
        return Take(**fields | {"attempts": [Attempt(**attempt) for attempt in fields["attempts"]]})

    def play(self, case: Case) -> Take:
        self.plane = self.plane or self.planes.enter_context(ControlPlane(self.release))
        for _ in range(TRIES):
            if (take := Playback(self.plane, case).run()).lag <= MAX_LAG_SECONDS:
                return take
        raise Unstable("the machine is too busy to play in time")


def render(expected: Json) -> str:
    """Indented JSON with each list, binding and count of calls on one line."""
    leaf = re.compile(r'\[(?:[^][{}]|\[[^][{}]*\])*\]|\{\s*"(?:window|\d+)"[^}]*\}')
    return (
        leaf.sub(lambda match: json.dumps(json.loads(match[0])), json.dumps(expected, indent=1))
        + "\n"
    )


def copied(cases: list[Case], out: Path) -> list[Case]:
    """Copy the scenarios, and the files that they name, to a folder; return the copies."""
    for stem, count in Counter(case.path.stem for case in cases).items():
        if count > 1:
            raise LabError(f"{count} scenarios named {stem} cannot share {out}")
    sources: dict[Path, Path] = {}  # by destination
    for case in cases:
        for name in [case.path.name, *case.includes]:
            source, destination = (case.path.parent / name).resolve(), (out / name).resolve()
            if source == destination:
                continue
            if not destination.is_relative_to(out.resolve()):
                raise LabError(f"{case.path} names {name}, whose copy would lie outside {out}")
            if sources.setdefault(destination, source) != source:
                raise LabError(f"several files named {name} cannot share {out}")
    for destination, source in sources.items():
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, destination)
    return [dataclasses.replace(case, path=out / case.path.name) for case in cases]


def write_expectation(case: Case, studios: dict[str, list[Studio]]) -> bool:
    """Wait for the takes of a case. False if it is rejected."""
    try:
        policies = {
            policy: {
                "release": SCHEDULERS[policy],
                **consensus(case, [studio.takes[case.path].result() for studio in studios[policy]]),
            }
            for policy in studios
            if policy_of(policy) in case.policies
        }
    except (Unstable, ApiError, ValueError) as reason:
        case.expected_path.unlink(missing_ok=True)
        print(f"{case.path}: rejected: {reason}", flush=True)
        return False
    case.expected_path.write_text(render({"windows": case.windows, "policies": policies}))
    print(f"{case.path}: recorded", flush=True)
    return True


def record_cases(
    cases: list[Case], policies: Iterable[str], planes: int, cache: Path | None = None
) -> list[Case]:
    """Run at most `planes` control planes at once. Returns the cases that were not rejected."""
    studios = {
        policy: [Studio(policy, number, cases, cache) for number in range(TAKES)]
        for policy in policies
    }
    with ThreadPoolExecutor(planes) as pool, ExitStack() as cancellations:
        for studio in itertools.chain(*studios.values()):
            cancellations.callback(studio.cancel)
            pool.submit(studio.work)
        recorded = [case for case in cases if write_expectation(case, studios)]
    return recorded


def add_recording_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--requeue",
        action="append",
        choices=RELEASES,
        help="record timelines under this policy only; may be repeated",
    )
    parser.add_argument(
        "--release",
        action="append",
        dest="requeue",
        choices=VERSIONS,
        help="record on this release, in place of the policies; may be repeated",
    )
    parser.add_argument(
        "--planes",
        type=int,
        choices=range(1, MOST_PLANES + 1),
        default=MOST_PLANES,
        metavar="N",
        help="run at most N control planes at once (default and most: %(default)s)",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="SCENARIO|DIR")
    add_recording_arguments(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="copy the scenarios here and record the copies, leaving the originals alone",
    )
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="keep the raw takes here, and reuse those already there",
    )


def run(args: argparse.Namespace) -> int:
    cases = find_cases(args.paths)
    if args.cache:  # it may hold every take, and then nothing has to be installed
        args.cache.mkdir(parents=True, exist_ok=True)
    else:
        for policy in args.requeue or RELEASES:
            if any(policy_of(policy) in case.policies for case in cases):
                install_control_plane(SCHEDULERS[policy])
    if args.out:
        cases = copied(cases, args.out)
    recorded = record_cases(cases, args.requeue or RELEASES, args.planes, args.cache)
    print(f"{len(recorded)} recorded, {len(cases) - len(recorded)} rejected")
    return 0 if len(recorded) == len(cases) else 1
