#!/usr/bin/env bash
# Loads each kind of page in headless Chromium and Firefox, wide and narrow, light and dark, and
# uses it as a reader would. One of the reports is full of hostile names.
# Usage: report_browser_test.sh SCHEDSIM
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
schedsim=$(realpath "$1")
scenarios=$here/../../scenarios

chromium=$(command -v chromium || command -v google-chrome || true)
firefox=$(command -v firefox-esr || command -v firefox || true)
if [[ -z $chromium$firefox ]]; then
    echo "Skipped: neither Chromium nor Firefox is installed (scripts/setup --checkers)."
    exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

make_pages() {
    "$schedsim" experiment "$here/../fixtures/hostile-experiment.yaml" --audit --db hostile.db
    "$schedsim" report hostile.db -o hostile.html
    "$schedsim" run "$scenarios/zone-loss.yaml" --db outage.db
    "$schedsim" report outage.db -o outage.html
    local cluster=$scenarios/tutorial/cluster.yaml
    "$schedsim" diagnose "$cluster" -o diagnose.html
    "$schedsim" capacity "$cluster" --spare -o capacity.html
    "$schedsim" check "$cluster" --lose zone -o check.html || (($? == 3))
}

# A frame has a viewport and a colour scheme of its own, so one start of a browser shows them all.
make_frames() {
    for file in *.html; do
        printf '<script>%s</script>\n' "$(<"$here/report_browser_checks.js")" >>"$file"
        printf '<iframe src="%s" name="%s" width="%s" style="color-scheme: %s"></iframe>\n' \
            "$file" "${file%.html} 1280 light" 1280 light \
            "$file" "${file%.html} 390 dark" 390 dark
    done
}

# Neither browser resolves a host name or uses a proxy, so both stay offline.
show_in_chromium() {
    local flags=(--headless --disable-gpu --disable-dev-shm-usage --disable-background-networking
        --no-proxy-server --host-resolver-rules="MAP * ~NOTFOUND" --user-data-dir="$scratch/chromium"
        --enable-logging=stderr)
    # As root it cannot start with its sandbox.
    ((EUID != 0)) || flags+=(--no-sandbox)
    "$chromium" "${flags[@]}" --dump-dom "file://$scratch/frames.htm"
}

show_in_firefox() {
    mkdir firefox
    printf 'user_pref("%s", %s);\n' devtools.console.stdout.content true \
        network.dns.disabled true network.proxy.type 0 >firefox/user.js
    "$firefox" --headless --offline --no-remote --profile firefox \
        --screenshot "$scratch/frames.png" "file://$scratch/frames.htm"
}

make_pages >/dev/null
make_frames >frames.htm
for browser in chromium firefox; do
    [[ -n ${!browser} ]] || continue
    HOME=$scratch "show_in_$browser" >log 2>&1 || cat log
    grep -ao 'verdict on .*' log | sed "s/^/$browser: /" || echo "$browser ran no checks."
    (($(grep -ac 'verdict on [a-z0-9 ]*: passed' log) == $(wc -l <frames.htm))) || exit 1
done
