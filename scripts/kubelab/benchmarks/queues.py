"""The benchmark of Kueue: Jobs over 200 queues that borrow from and preempt each other."""

from __future__ import annotations

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from kubelab.api import Json
from kubelab.benchmarks.generated import scenario
from kubelab.benchmarks.rows import Figure, Row
from kubelab.benchmarks.timing import Bench, Timing

JOBS, QUEUES, COHORTS, NODES = 100_000, 200, 10, 500
CPUS_A_QUEUE = 32
#: The Jobs ask for 80% of all quota, and the busiest queues for twice their own. Nearer to 100%,
#: preemption wastes so much that lines grow, and a longer run has more preemptions for each Job.
JOBS_A_SECOND = 10 / 3
GROWTH, MOST_GROWTH = 10, 12


def manifest(kind: str, name: str, spec: Json) -> Json:
    version = "kueue.x-k8s.io/v1beta2"
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def queue(index: int) -> list[Json]:
    name = f"queue-{index}"
    flavor = {"name": "any", "resources": [{"name": "cpu", "nominalQuota": CPUS_A_QUEUE}]}
    spec = {
        "cohortName": f"cohort-{index // (QUEUES // COHORTS)}",
        "namespaceSelector": {},
        "preemption": {"withinClusterQueue": "LowerPriority", "reclaimWithinCohort": "Any"},
        "resourceGroups": [{"coveredResources": ["cpu"], "flavors": [flavor]}],
    }
    return [
        manifest("ClusterQueue", name, spec),
        manifest("LocalQueue", name, {"clusterQueue": name}),
    ]


def job(index: int, rng: random.Random) -> Json:
    pods = rng.choice((1, 1, 2, 4))
    container = {"name": "c", "resources": {"requests": {"cpu": rng.choice((1, 2, 4))}}}
    template = {
        "metadata": {"annotations": {"schedsim/duration": f"{rng.randint(60, 600)}s"}},
        "spec": {
            "priority": rng.choice((0, 0, 0, 100)),
            "terminationGracePeriodSeconds": 0,
            "containers": [container],
        },
    }
    queue_index = int(QUEUES // COHORTS * (rng.randrange(COHORTS) + rng.random() ** 1.5))
    labels = {"kueue.x-k8s.io/queue-name": f"queue-{queue_index}"}
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": f"job-{index}", "labels": labels},
        "spec": {"parallelism": pods, "completions": pods, "template": template},
    }


def write(bench: Bench, jobs: int, fair_sharing: bool) -> None:
    rng = random.Random(1)
    objects = [item for index in range(QUEUES) for item in queue(index)]
    bench.write(
        "queues",
        scenario(
            NODES,
            {},
            kueue={"fairSharing": fair_sharing},
            model={"controllerQPS": 5000, "controllerBurst": 5000},
            objects=[manifest("ResourceFlavor", "any", {}), *objects],
            events=[{"at": i / JOBS_A_SECOND, "create": job(i, rng)} for i in range(jobs)],
        ),
    )


def time_jobs(bench: Bench, jobs: int, fair_sharing: bool) -> Timing:
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, bench, jobs, fair_sharing).result()
    return bench.time("run", bench.folder / "queues.json")


def kueue(bench: Bench) -> Iterator[Row]:
    jobs = round(JOBS * bench.scale)
    for fair_sharing in (False, True):
        tenth = time_jobs(bench, jobs // GROWTH, fair_sharing)
        timing = time_jobs(bench, jobs, fair_sharing)
        growth = timing.cpu_seconds / tenth.cpu_seconds
        figures = [
            Figure(1e6 * timing.cpu_seconds / jobs, " µs a Job"),
            Figure(bench.total("queue_preemptions"), " preempted"),
            Figure(growth, "× the CPU time of a tenth", most=MOST_GROWTH),
        ]
        label = f"{jobs:,} Jobs over {QUEUES} queues" + (", fair sharing" if fair_sharing else "")
        yield Row(label, timing, figures)
