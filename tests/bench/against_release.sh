#!/bin/bash
# Runs a release's own benchmark on its library and on today's in turn, and prints what each row costs today as a
# share of what it cost then. `make bench-release` runs this.
# Usage: against_release.sh THEN NOW [ROUNDS [NAME...]], where the first two are programs.
set -euo pipefail

then=$1 now=$2 rounds=${3:-5}
names=("${@:4}")
[ ${#names[@]} -gt 0 ] || names=(arena walled indoor sniper mesh swarm aim scripted reload weapons)

# Prints "method<TAB>cost" for each line of the program's tables.
costs() {
    "$1" --salvo-only --rounds 3 "$2" |
        awk '/^  / && NF > 6 && $NF ~ /^[0-9.]+$/ && $(NF - 5) ~ /^[0-9.]+$/ {
                 name = $1; for (i = 2; i <= NF - 6; i++) name = name " " $i
                 print name "\t" $(NF - 5) }'
}

printf '%-40s %s\n' Row "Cost today against then: median (least to most) of $rounds"
for name in "${names[@]}"; do
    for ((round = 0; round < rounds; round++)); do
        before=$(costs "$then" "$name")
        after=$(costs "$now" "$name")
        paste <(echo "$before") <(echo "$after") | awk -F '\t' '$2 > 0 { print NR "\t" $1 "\t" $4 / $2 }'
    done | sort -t $'\t' -k1,1n -k3,3g |
        awk -F '\t' -v scene="$name" -v rounds="$rounds" '{ ratios[(NR - 1) % rounds] = $3 }
            NR % rounds == 0 { printf "%-40s %.2f (%.2f to %.2f)\n", scene ": " $2, ratios[int(rounds / 2)], ratios[0], $3 }'
done
