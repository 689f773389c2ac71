"""What the questions about a cluster cost, against a replay of the same dump."""

from __future__ import annotations

from collections.abc import Iterator

from kubelab.benchmarks.rows import Figure, Row
from kubelab.benchmarks.timing import Bench

NODES, PODS = 500, 15_000
COPIED_POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "copy"},
    "spec": {
        "containers": [{"name": "c", "resources": {"requests": {"cpu": "2", "memory": "4Gi"}}}]
    },
}


def questions(bench: Bench) -> Iterator[Row]:
    path = bench.dump(NODES, PODS)
    replay = bench.time("replay", path)
    yield Row(f"`replay` of a dump of {NODES} nodes", replay, [])
    asked: dict[str, tuple[list[object], int]] = {
        "diagnose": ([], 2),
        "capacity --of": ([bench.write("copy", COPIED_POD)], 2),
        "capacity --spare": ([], 2),
        "check --lose zone": ([], 5),
        "check --lose node": ([], 10),
    }
    for question, (files, most) in asked.items():
        timing = bench.time_question(*question.split(), *files, path)
        ratio = Figure(timing.seconds / replay.seconds, "× that replay", most=most)
        yield Row(f"`{question}`", timing, [ratio])
