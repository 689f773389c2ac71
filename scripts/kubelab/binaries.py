"""Finds the programs that kubelab runs, and installs those of a control plane on first use."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from kubelab.errors import LabError

#: The release whose default behaviour each requeue policy reproduces.
RELEASES = {"unconditional": "1.20.3", "events": "1.31.4", "hints": "1.34.3"}
#: The binaries of each release that `schedsim --release` takes, where conda-forge has some.
VERSIONS = {"1.31": "1.31.4", "1.32": "1.32.3", "1.33": "1.33.4", "1.34": "1.34.3"}
#: What a timeline can be recorded under: a policy, or a whole release.
SCHEDULERS = RELEASES | VERSIONS

HOME = Path(os.environ.get("KUBELAB_HOME", Path.home() / ".cache" / "kubelab"))
_INSTALLING = threading.Lock()  # control planes start side by side


def policy_of(scheduler: str) -> str:
    if scheduler in RELEASES:
        return scheduler
    return "events" if VERSIONS[scheduler] == RELEASES["events"] else "hints"


def flag_of(scheduler: str) -> str:
    """The flag of `schedsim run` that selects it."""
    return "--requeue" if scheduler in RELEASES else "--release"


def require(program: str, advice: str) -> Path:
    """Locate an executable as a shell would: by its path, or on PATH if it has no slash."""
    if found := shutil.which(program):
        return Path(found)
    raise LabError(f"{program} is missing or not executable: {advice}")


def require_schedsim(program: str) -> None:
    require(program, "build schedsim and pass the path of its binary")


def install_control_plane(version: str) -> dict[str, Path]:
    """By name, every program that a control plane of this release takes."""
    openssl = require("openssl", "install it to run a control plane")
    packages = [f"kubernetes-server={version}", f"kubernetes-client={version}"]
    programs = ["kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl"]
    return {
        "openssl": openssl,
        **_install("etcd", ["etcd"], ["etcd"]),
        **_install(version, packages, programs),
    }


def _install(name: str, packages: list[str], programs: list[str]) -> dict[str, Path]:
    """Locate programs in a conda-forge environment, creating it if needed."""
    prefix = HOME / name
    with _INSTALLING:
        if not (prefix / "bin").is_dir():
            _create_environment(prefix, packages)
    advice = f"delete {prefix} to have it installed again"
    return {program: require(str(prefix / "bin" / program), advice) for program in programs}


def _create_environment(prefix: Path, packages: list[str]) -> None:
    wanted = " ".join(packages)
    micromamba = require("micromamba", f"it is needed to install {wanted} in {prefix}")
    print(f"installing {wanted} in {prefix}", file=sys.stderr, flush=True)
    run = subprocess.run(
        [micromamba, "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", *packages],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if run.returncode != 0:
        raise LabError(f"micromamba could not install {wanted}:\n{run.stdout.strip()[-1500:]}")
