"""Check that the real API server accepts the Indexed Job that `schedsim distribute` prints.

The Job is created with strict field validation. No pod runs: the control plane has no kubelet.
"""

from __future__ import annotations

import argparse
import subprocess

import yaml

from kubelab.api import collection
from kubelab.control_plane import ControlPlane
from kubelab.errors import LabError

SHARDS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("schedsim", help="the path of the binary")
    parser.add_argument("experiment", help="an experiment's file, by a relative path")


def run(args: argparse.Namespace) -> int:
    command = [args.schedsim, "distribute", args.experiment, "--to", "kubernetes"]
    command += ["--shards", str(SHARDS), "--image", "example.com/schedsim:1", "--claim", "data"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False)
    if printed.returncode:
        raise LabError(printed.stderr.strip())
    with ControlPlane() as plane:
        path = collection("batch/v1", "Job") + "?fieldValidation=Strict"
        job = plane.request("POST", path, yaml.safe_load(printed.stdout))
    spec = job["spec"]
    print(f"created {job['metadata']['name']}: {spec['completionMode']}, {spec['completions']}")
    return int((spec["completionMode"], spec["completions"]) != ("Indexed", SHARDS))
