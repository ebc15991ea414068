#!/usr/bin/env bash
# Makes results/studies/ again, but for the matches against Sanmill (see compare_peers.py).
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --quiet
millstat=target/release/millstat

"$millstat" openings --turns 3 --force --out experiments/studies/all-morabaraba.txt
for variant in morabaraba nine-mens-morris; do
    "$millstat" openings --variant "$variant" --turns 3 --balanced --force \
        --out "experiments/studies/balanced-$variant.txt"
done

# A folder of their own, as the blunders that are found depend on how far the tables reach.
tables=tables/studies
solve() {
    "$millstat" solve --variant "$1:three_piece_limit=0" "${@:2}" --out "$tables/$1" --format csv \
        > "results/studies/endgames-$1.csv"
}
solve six-mens-morris
solve morabaraba --max-pieces 10
solve nine-mens-morris --max-pieces 10

for file in experiments/studies/*.toml; do
    [[ $file != */sanmill-* ]] || continue
    out="results/studies/$(basename "$file" .toml)"
    if [[ $file == */blunders-* ]]; then
        "$millstat" run "$file" --force --out "$out"
        "$millstat" blunders "$out" --force --positions 2000 \
            --tables="$tables"/{six-mens-morris,morabaraba,nine-mens-morris}
    else
        "$millstat" run "$file" --no-games --force --out "$out"
    fi
    "$millstat" report "$out" > /dev/null
done
"${PYTHON:-python3}" scripts/exam_and_elo.py "$millstat" results/studies/league \
    > results/studies/exam-and-elo.csv
"${PYTHON:-python3}" scripts/standard_openings.py "$millstat" > results/studies/standard-openings.csv
