#!/bin/bash
# Runs the ENet example on loopback: a server and two clients, for 1,000 shots over a bad line. One match has lag
# compensation, and another, at the same time, has none.
set -euo pipefail
hosts=$(cd "$1/hosts" && pwd)
cd "$(dirname "$0")/../../demo/embed/online"
logs=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null || true; rm -rf "$logs"' EXIT

fail() {
    echo "ENet: $1" >&2
    tail -n 20 "$logs"/*.log >&2
    exit 1
}

# serve NAME [FLAG...] starts a server on a free port, which it puts in $port.
serve() {
    local log=$logs/$1.log
    shift
    : >"$log"
    timeout 100 "$hosts/online_server" --port 0 "$@" >>"$log" 2>&1 &
    started+=($!)
    for _ in $(seq 300); do
        port=$(sed -n 's/^Listening on 127\.0\.0\.1, port \([0-9]*\)\.$/\1/p' "$log")
        [ -z "$port" ] || return 0
        sleep 0.1
    done
    fail "the server does not listen on loopback"
}

play() {
    for client in 1 2; do
        timeout 100 "$hosts/online_client" --port "$port" --shots 500 --lag 150 30 5 >"$logs/$1-$client.log" 2>&1 &
        started+=($!)
    done
}

started=()
serve on
mkdir "$logs/edited"
sed 's/damage = 10/damage = 99/' arena.lua >"$logs/edited/arena.lua"
if (cd "$logs/edited" && timeout 100 "$hosts/online_client" --port "$port") >"$logs/edited.log" 2>&1 ||
    ! grep -qx "arena.lua differs" "$logs/edited.log"; then
    fail "a client with another script was not refused"
fi
play on
serve off --no-compensation
play off
for process in "${started[@]}"; do
    wait "$process" || fail "a process failed"
done

for match in on off; do
    read -r shots seen confirmed twice others < <(
        awk '/ hits seen/ { a += $1; b += $3; c += $6; d += $8; e += $12 } END { print a, b, c, d, e }' "$logs/$match"-?.log
    )
    echo "ENet, compensation $match: $shots shots, $seen hits seen, $confirmed confirmed" \
        "($((seen ? 100 * confirmed / seen : 0))%), $twice twice"
    ((shots == 1000 && seen >= 200 && others >= 500)) || fail "too little happened"
    ((twice == 0)) || fail "a shot was shown or counted twice"
    if [ $match = on ]; then
        ((100 * confirmed >= 99 * seen)) || fail "fewer than 99% of the hits were confirmed"
    else
        ((100 * confirmed < 90 * seen)) || fail "the match is too easy to tell whether compensation works"
    fi
done
