"""The command line. Each command is a module with `add_arguments(parser)` and `run(args)`."""

from __future__ import annotations

import argparse
import importlib
import signal
import sys
from types import ModuleType

from kubelab.api import ApiError
from kubelab.errors import LabError

#: Name: module and summary. Only the chosen module is imported, as not all of them need PyYAML.
COMMANDS = {
    "differential": ("differential", "record fresh random cases and check schedsim on them"),
    "check-decisions": ("decisions.check", "compare filters, scores and victims with recordings"),
    "check-timelines": ("timelines.check", "compare retries and evictions with recordings"),
    "check-whole": ("whole.check", "compare how whole runs settle with recordings"),
    "check-answers": ("whole.answers", "confirm capacity and diagnose on a real control plane"),
    "check-indexed-job": ("indexed_job", "submit an experiment's Job to the real API server"),
    "record-decisions": ("decisions.record", "record random decisions of the real scheduler"),
    "generate-timelines": ("timelines.generate", "write the scenarios of a timeline suite"),
    "record-timelines": ("timelines.record", "record scenarios on real control planes"),
    "record-controllers": ("controllers.record", "record the real kube-controller-manager"),
    "record-admission": ("admission", "record verdicts under random quotas and limit ranges"),
    "record-whole": ("whole.record", "record random whole runs of a real control plane"),
    "record-cluster": ("recordings.record", "record one workload as watch streams and audit log"),
    "bench": ("benchmarks.bench", "measure schedsim against its targets for speed and memory"),
    "workloads": ("benchmarks.workloads", "write the benchmark scenarios"),
    "dump": ("benchmarks.dump", "write a made-up cluster of any size, as kubectl prints it"),
    "measure-real": ("benchmarks.measure", "time the real control plane on a benchmark scenario"),
    "check-calibration": ("benchmarks.calibration", "compare fitted costs with real timings"),
}
EXIT_ERROR = 2


def chosen_command(argv: list[str]) -> str:
    listing = "\n".join(f"  {name:20}{summary}" for name, (_, summary) in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="kubelab",
        usage="%(prog)s COMMAND ...",
        description="Check schedsim against real Kubernetes control planes.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="each takes --help")
    return str(parser.parse_args(argv[:1]).command)


def load(command: str) -> ModuleType:
    try:
        return importlib.import_module(f"kubelab.{COMMANDS[command][0]}")
    except ModuleNotFoundError as error:
        if error.name != "yaml":
            raise
        raise LabError(f"{command} needs PyYAML, which {sys.executable} does not have") from None


def run(argv: list[str]) -> int:
    command = chosen_command(argv)
    module = load(command)
    parser = argparse.ArgumentParser(
        prog=f"kubelab {command}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    module.add_arguments(parser)
    return int(module.run(parser.parse_args(argv[1:])))


def main() -> int:
    # Unwind on SIGTERM too, so that no control plane outlives the command.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return run(sys.argv[1:])
    except (LabError, ApiError, OSError) as error:
        print(f"kubelab: error: {error}", file=sys.stderr)
        return EXIT_ERROR
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
