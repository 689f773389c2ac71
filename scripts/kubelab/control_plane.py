"""A real Kubernetes control plane on loopback, without kubelets: the ground truth for schedsim."""

from __future__ import annotations

import http.client
import json
import os
import re
import secrets
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from kubelab.api import ApiError, Json, collection
from kubelab.binaries import RELEASES, install_control_plane
from kubelab.errors import LabError

#: No controller runs to lift the not-ready taint or the protection finalizers.
DISABLED_ADMISSION = "ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection"
UNTHROTTLED = ("--kube-api-qps=500", "--kube-api-burst=500")
TLS = ssl.create_default_context()
TLS.check_hostname = False
TLS.verify_mode = ssl.CERT_NONE  # self-signed servers on 127.0.0.1 only


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class ControlPlane:
    """etcd and kube-apiserver, plus a restartable kube-scheduler. Use in a `with` block."""

    def __init__(self, version: str = RELEASES["hints"], api_flags: Sequence[str] = ()) -> None:
        self.version = version
        self.api_flags = api_flags
        self.minor = int(version.split(".")[1])
        self.programs = install_control_plane(version)
        self.dir = Path(
            tempfile.mkdtemp(
                prefix="kubelab-", dir="/dev/shm" if os.path.isdir("/dev/shm") else None
            )
        )
        self.kubeconfig = self.dir / "kubeconfig"
        self.scheduler_log = self.dir / "kube-scheduler.log"
        self.port, self.scheduler_port = free_port(), 0
        self._token = secrets.token_hex(16)
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._local = threading.local()  # one kept-alive connection per thread and port

    def __enter__(self) -> ControlPlane:
        try:
            self._start_api()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for name in reversed(list(self._processes)):
            self.stop(name)
        shutil.rmtree(self.dir, ignore_errors=True)

    def spawn(self, program: Path, *flags: str) -> None:
        with open(self.dir / f"{program.name}.log", "wb") as log:
            self._processes[program.name] = subprocess.Popen(
                [str(program), *flags], stdout=log, stderr=log
            )

    def stop(self, name: str) -> None:
        if process := self._processes.pop(name, None):
            process.kill()
            process.wait()

    def pid(self, name: str) -> int:
        return self._processes[name].pid

    def _start_api(self) -> None:
        client, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.spawn(
            self.programs["etcd"],
            f"--data-dir={self.dir}/etcd",
            f"--listen-client-urls={client}",
            f"--advertise-client-urls={client}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        )
        key = self.dir / "sa.key"
        subprocess.run(
            [self.programs["openssl"], "genrsa", "-out", str(key), "2048"],
            check=True,
            capture_output=True,
        )
        (self.dir / "tokens").write_text(f"{self._token},admin,admin,system:masters\n")
        self.kubeconfig.write_text(
            json.dumps(
                {
                    "apiVersion": "v1",
                    "kind": "Config",
                    "current-context": "lab",
                    "clusters": [
                        {
                            "name": "lab",
                            "cluster": {
                                "server": f"https://127.0.0.1:{self.port}",
                                "insecure-skip-tls-verify": True,
                            },
                        }
                    ],
                    "users": [{"name": "lab", "user": {"token": self._token}}],
                    "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
                }
            )
        )
        self.spawn(
            self.programs["kube-apiserver"],
            f"--etcd-servers={client}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self.port}",
            f"--cert-dir={self.dir}/certs",
            f"--token-auth-file={self.dir}/tokens",
            "--authorization-mode=AlwaysAllow",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--enable-priority-and-fairness=false",
            f"--disable-admission-plugins={DISABLED_ADMISSION}",
            *self.api_flags,
        )
        self._await("kube-apiserver", self.port, "/readyz")
        self._await("kube-apiserver", self.port, "/api/v1/namespaces/default")

    def start_scheduler(self, config: Json | None = None, verbosity: int = 2, *flags: str) -> None:
        """(Re)start the scheduler with a KubeSchedulerConfiguration; it logs to `scheduler_log`."""
        self.stop("kube-scheduler")
        self.scheduler_port = free_port()
        body = {
            "kind": "KubeSchedulerConfiguration",
            **(config or {}),
            "leaderElection": {"leaderElect": False},
            "apiVersion": "kubescheduler.config.k8s.io/"
            + ("v1" if self.minor >= 25 else "v1beta1"),
            "clientConnection": {
                "qps": 5000,
                "burst": 5000,
                **(config or {}).get("clientConnection", {}),
                "kubeconfig": str(self.kubeconfig),
            },
        }
        if self.minor < 23:  # its plain-HTTP endpoints would otherwise listen on every interface
            body |= dict.fromkeys(
                ["healthzBindAddress", "metricsBindAddress"], f"127.0.0.1:{free_port()}"
            )
        (self.dir / "scheduler.json").write_text(json.dumps(body))
        self.spawn(
            self.programs["kube-scheduler"],
            f"--config={self.dir}/scheduler.json",
            "--bind-address=127.0.0.1",
            f"--secure-port={self.scheduler_port}",
            f"--v={verbosity}",
            "--authorization-always-allow-paths=/healthz,/readyz,/metrics",
            *flags,
        )
        self._await(
            "kube-scheduler", self.scheduler_port, "/readyz" if self.minor >= 31 else "/healthz"
        )

    def start_controllers(self, controllers: str, flags: Sequence[str] = UNTHROTTLED) -> None:
        """Start kube-controller-manager with these controllers, joined by commas."""
        self.spawn(
            self.programs["kube-controller-manager"],
            f"--kubeconfig={self.kubeconfig}",
            f"--controllers={controllers}",
            "--leader-elect=false",
            "--secure-port=0",
            *flags,
        )

    def _await(self, name: str, port: int, path: str) -> None:
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and self._processes[name].poll() is None:
            try:
                self._send(port, "GET", path)
                return
            except (OSError, ApiError, http.client.HTTPException):
                time.sleep(0.1)
        raise LabError(f"{name} did not start:\n" + (self.dir / f"{name}.log").read_text()[-1500:])

    def _headers(self, port: int, content_type: str) -> dict[str, str]:
        return {
            "Content-Type": content_type,
            **({"Authorization": f"Bearer {self._token}"} if port == self.port else {}),
        }

    def _send(
        self,
        port: int,
        method: str,
        path: str,
        body: Any = None,
        content_type: str = "application/json",
    ) -> str:
        links = self._local.__dict__
        link = links.pop(str(port), None) or http.client.HTTPSConnection(
            "127.0.0.1", port, context=TLS, timeout=120
        )
        link.request(
            method,
            path,
            None if body is None else json.dumps(body),
            self._headers(port, content_type),
        )
        reply = link.getresponse()
        text: str = reply.read().decode()
        links[str(port)] = link
        if reply.status >= 300:
            raise ApiError(reply.status, text)
        return text

    def request(self, method: str, path: str, body: Any = None) -> Json:
        """One API call; PATCH sends a JSON merge patch (RFC 7386)."""
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        return dict(json.loads(self._send(self.port, method, path, body, content_type)))

    def watch(self, path: str) -> Iterator[Json]:
        """The events of a collection, starting with an ADDED for each object that exists."""
        path += ("&" if "?" in path else "?") + "watch=true"
        if "resourceVersion=" not in path:  # a watch from "now" can time out on an idle cache
            path += "&resourceVersion=0"
        with closing(http.client.HTTPSConnection("127.0.0.1", self.port, context=TLS)) as link:
            link.request("GET", path, None, self._headers(self.port, "application/json"))
            reply = link.getresponse()
            if reply.status >= 300:
                raise ApiError(reply.status, reply.read().decode())
            for event in map(json.loads, reply):
                if event["type"] == "ERROR":
                    raise ApiError(event["object"]["code"], event["object"]["message"])
                yield event

    def create(self, manifest: Json) -> Json:
        """Create an object, including the status that the API server would otherwise drop."""
        meta = manifest["metadata"]
        path = collection(
            manifest["apiVersion"], manifest["kind"], meta.get("namespace", "default")
        )
        created = self.request("POST", path, manifest)
        if "status" in manifest and manifest["kind"] != "Node":
            created = self.request(
                "PATCH", f"{path}/{meta['name']}/status", {"status": manifest["status"]}
            )
        return created

    def scrape(self) -> str:
        """The scheduler's /metrics."""
        return self._send(self.scheduler_port, "GET", "/metrics")

    def metrics(self, name: str) -> list[tuple[dict[str, str], float]]:
        """The labelled samples of one scheduler metric."""
        text = self.scrape()
        rows = re.findall(rf"^{re.escape(name)}(?:\{{(.*)\}})? (\S+)$", text, re.MULTILINE)
        return [
            (dict(re.findall(r'(\w+)="([^"]*)"', labels)), float(value)) for labels, value in rows
        ]
