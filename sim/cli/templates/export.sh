#!/bin/sh
# Written by schedsim export. It plays a scenario on the cluster that kubectl points to.
#
# Use a test cluster that is empty and has no nodes of its own, such as one of kwokctl. The script
# creates nodes that have no kubelet, and leaves all that it creates there.
set -eu
cd -- "$(dirname -- "$0")"

# A pod needs its namespace's service account, which only a controller would create.
use_namespace() {
    # `kubectl create` takes no name after `--`, so one that looks like a flag must not reach it.
    case $1 in -*) echo "error: a namespace's name starts with a dash" >&2 && exit 1 ;; esac
    kubectl get namespace "$1" >/dev/null 2>&1 || kubectl create namespace "$1"
    kubectl create serviceaccount --namespace="$1" default >/dev/null 2>&1 || true
}

if [ -n "$(kubectl get nodes --output=name)" ]; then
    echo "warning: the cluster has nodes of its own, which may take the pods" >&2
fi

