#!/usr/bin/env bash
# Loads a report full of hostile names in headless Chromium, and uses it as a reader would.
# Usage: report_browser_test.sh SCHEDSIM
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if ! browser=$(command -v chromium || command -v google-chrome); then
    echo "Skipped: Chromium is not installed (scripts/setup --checkers)."
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" experiment "$here/../fixtures/hostile-experiment.yaml" --audit --db "$scratch/db" >/dev/null
"$1" report "$scratch/db" -o "$scratch/report.html" >/dev/null
printf '<script>%s</script>\n' "$(<"$here/report_browser_checks.js")" >>"$scratch/report.html"

# No host name resolves, so the browser stays offline. As root it cannot start with its sandbox.
flags=(--headless --disable-gpu --disable-dev-shm-usage --disable-background-networking
    --host-resolver-rules="MAP * ~NOTFOUND" --user-data-dir="$scratch/profile")
((EUID != 0)) || flags+=(--no-sandbox)
HOME=$scratch "$browser" "${flags[@]}" --dump-dom "file://$scratch/report.html" \
    >"$scratch/page" 2>"$scratch/log" || cat "$scratch/log"
grep -o '<body>verdict: [^<]*' "$scratch/page" || echo "The checks did not run."
grep -q '<body>verdict: passed' "$scratch/page"
