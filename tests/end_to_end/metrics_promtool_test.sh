#!/usr/bin/env bash
# Prometheus's own parser and linter accept the metrics of every policy.
# Usage: metrics_promtool_test.sh SCHEDSIM
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if ! command -v promtool >/dev/null; then
    echo "Skipped: promtool is not installed (scripts/setup --checkers)."
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" run "$here/../fixtures/hostile.yaml" --requeue unconditional,events,hints,ideal \
    --db "$scratch/db" >/dev/null
for run in 1 2 3 4; do
    "$1" metrics "$scratch/db" --run "$run" >"$scratch/metrics"
    grep -q '^scheduler_preemption_victims_count 1$' "$scratch/metrics"
    promtool check metrics <"$scratch/metrics"
done
