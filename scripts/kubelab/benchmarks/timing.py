"""Time whole schedsim processes, the floor under them, and the real control plane."""

from __future__ import annotations

import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from kubelab.api import Json
from kubelab.benchmarks import dump, workloads
from kubelab.binaries import RELEASES
from kubelab.errors import LabError

KUBELAB = Path(__file__).resolve().parent.parent
SAMPLE_SECONDS = 0.5
EXIT_FINDING = 3
#: A command is not repeated once it has taken this long in all.
REPEAT_SECONDS = 5


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    resident_mb: list[float]  # every SAMPLE_SECONDS


def sample_memory(pid: int, samples: list[float], done: threading.Event) -> None:
    while not done.wait(SAMPLE_SECONDS):
        try:
            pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        except OSError:
            return
        samples.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)


def time_process(command: list[str]) -> Timing:
    samples: list[float] = []
    done = threading.Event()
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        try:
            threading.Thread(target=sample_memory, args=(process.pid, samples, done)).start()
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        finally:
            done.set()
            process.kill()  # in case this script was interrupted
        if os.waitstatus_to_exitcode(status) not in (0, EXIT_FINDING):
            errors.seek(0)
            raise LabError(f"{' '.join(command)} failed: {errors.read().strip()}")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, samples)


def output_of(*command: object) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if result.returncode:
        raise LabError(f"{command[0]} failed: {result.stderr.strip() or result.stdout.strip()}")
    return result.stdout


@dataclass
class Bench:
    """One sitting: its options, and a scratch folder that holds the database of the last run."""

    build: Path
    folder: Path
    scale: float
    repeats: int
    measures_real: bool
    trace: Path | None
    timings: dict[Path, Timing] = field(default_factory=dict)  # of plain runs, for later rows

    @property
    def database(self) -> Path:
        return self.folder / "results.db"

    def write(self, name: str, document: Json) -> Path:
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps(document))
        return path

    def workload(self, name: str, scale: int = 1) -> Path:
        """Written by a child, since a process's peak memory starts from that of its parent."""
        path = self.folder / f"{name}-{scale}.json"
        if not path.exists():
            with ProcessPoolExecutor(1) as pool:
                pool.submit(workloads.write, name, scale, path).result()
        return path

    def dump(self, nodes: int, pods: int, suffix: str = ".json") -> Path:
        """A made-up cluster as kubectl prints it; written by a child, as a workload is."""
        path = self.folder / f"dump-{nodes}-{pods}{suffix}"
        if not path.exists():
            with ProcessPoolExecutor(1) as pool:
                pool.submit(dump.write, nodes, pods, path).result()
        return path

    def time(self, *arguments: object) -> Timing:
        """The median of several runs, each into a new database."""
        return self.time_question(*arguments, "--db", self.database)

    def time_question(self, *arguments: object) -> Timing:
        """The same for a command that takes no database."""
        command = [str(word) for word in (self.build / "schedsim", *arguments)]
        timings: list[Timing] = []
        while len(timings) < self.repeats and sum(t.seconds for t in timings) < REPEAT_SECONDS:
            self.database.unlink(missing_ok=True)
            timings.append(time_process(command))
        return sorted(timings, key=lambda timing: timing.seconds)[(len(timings) - 1) // 2]

    def number(self, query: str) -> float:
        """What a query says of the last run."""
        with closing(sqlite3.connect(self.database)) as connection:
            return float(connection.execute(query).fetchone()[0])

    def total(self, name: str) -> float:
        return self.number(f"SELECT value FROM totals WHERE name = '{name}'")

    def floor_seconds(self, *scanned: Path) -> float:
        """Of the last run; see tests/bench/floor.c."""
        copy = self.folder / "floor.db"
        takes: list[float] = []
        while len(takes) < self.repeats and sum(takes) < REPEAT_SECONDS / 2:
            program = self.build / "tests" / "bench_floor"
            takes.append(float(output_of(program, self.database, copy, *scanned)))
            copy.unlink()
        return statistics.median_low(takes)

    def scan_seconds(self, path: Path) -> float:
        """What libyaml takes for a file, keeping nothing."""
        return float(output_of(self.build / "tests" / "bench_floor", path))

    def real(self, name: str, policy: str = "hints") -> Json | None:
        """What `measure-real` says of a workload: now if asked for, or else if it is recorded."""
        if self.measures_real:
            command = (sys.executable, KUBELAB, "measure-real", self.workload(name))
            lines = [output_of(*command, "--requeue", policy)]
        else:
            lines = (KUBELAB / "baseline.jsonl").read_text().splitlines()
        wanted = {"scenario": name, "release": RELEASES[policy], "feature_gates": ""}
        for line in lines:
            measured: Json = json.loads(line)
            if wanted.items() <= measured.items():
                return measured
        return None
