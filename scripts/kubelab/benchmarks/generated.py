"""Benchmarks that schedsim generates as it runs, being too large for a real control plane."""

from __future__ import annotations

from kubelab import devices
from kubelab.api import Json
from kubelab.benchmarks.workloads import CLIENT, HOSTNAME, ZONE

SECONDS_PER_DAY = 86_400
COMMON_SIZES = {
    "cpu": {"type": "empirical", "values": ["500m", 1, 2, 4]},
    "memory": {"type": "empirical", "values": ["1Gi", "2Gi", "8Gi"]},
}


def scenario(nodes: int, pods: Json, **settings: object) -> Json:
    size = {"cpu": 16, "memory": "64Gi", "pods": 110}
    fleet = {"count": nodes, "zones": 3, "template": {"status": {"allocatable": size}}}
    return {
        "apiVersion": "schedsim/v1",
        "kind": "Scenario",
        "scheduler": {"config": CLIENT},
        "generate": {"nodes": {"worker": fleet}, "pods": pods},
        **settings,
    }


def jobs(count: float, per_second: float, lifetime: str) -> Json:
    return {
        "count": round(count),
        "rate": per_second,
        "lifetime": {"type": "exponential", "mean": lifetime},
        "requests": COMMON_SIZES,
    }


def million(scale: float) -> Json:
    """About 30,000 pods at a time keep the nodes 70% full."""
    return scenario(5000, {"job": jobs(1e6 * scale, 100, "5m")})


def month(scale: float) -> Json:
    """As many pods and nodes as Google's 2011 trace; about 70,000 pods run at a time."""
    return scenario(
        12_500,
        {"job": jobs(25e6 * scale, 25e6 / (29 * SECONDS_PER_DAY), "2h")},
        results={"level": "summary"},
    )


def claim_churn(scale: float) -> Json:
    """About 2,400 pods at a time, each with a claim of its own, keep 4,000 devices 60% used."""
    claim = {"deviceClassName": "gpu", "count": 1}
    made = scenario(
        500,
        {"job": jobs(1e6 * scale, 8, "5m") | {"devices": claim}},
        objects=[devices.device_class("gpu", f"device.driver == '{devices.DRIVER}'")],
        model={"controllerQPS": 0},
        results={"level": "summary"},
    )
    made["generate"]["nodes"]["worker"]["devices"] = {"driver": devices.DRIVER, "count": 8}
    return made


def stuck(scale: float, until: str = "2h") -> Json:
    """Oversized pods, hardly two alike, while short jobs come and go."""
    oversized = {
        "cpu": {"type": "uniform", "min": 17, "max": 64},
        "memory": {"type": "uniform", "min": "1Gi", "max": "32Gi"},
    }
    churn = {
        "rate": 5,
        "lifetime": "1m",
        "requests": {"cpu": 1},
        "template": {"spec": {"priority": 10}},
    }
    return scenario(
        5000,
        {"stuck": {"count": round(50_000 * scale), "requests": oversized}, "job": churn},
        until=until,
        results={"level": "summary"},
    )


def varied(scale: float) -> Json:
    """Every pod has a size of its own, and the selector of one of 5,000 applications."""
    own_app: Json = {"labelSelector": {}, "matchLabelKeys": ["app"]}
    spread = {"topologyKey": ZONE, "maxSkew": 2, "whenUnsatisfiable": "DoNotSchedule", **own_app}
    apart = {
        "requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": HOSTNAME, **own_app}]
    }
    pods = {
        **jobs(100_000 * scale, 100, "5m"),
        "apps": 2500,
        "requests": {
            "cpu": {"type": "uniform", "min": "100m", "max": 3, "step": "1m"},
            "memory": {"type": "uniform", "min": "100Mi", "max": "8Gi"},
        },
        "templates": {
            "spread": {"template": {"spec": {"topologySpreadConstraints": [spread]}}},
            "apart": {"template": {"spec": {"affinity": {"podAntiAffinity": apart}}}},
        },
    }
    return scenario(5000, {"job": pods})


def busy(scale: float) -> Json:
    """A cluster so full that large pods wait, which gives the audit work to do."""
    return scenario(1000, {"job": jobs(200_000 * scale, 26, "5m")})
