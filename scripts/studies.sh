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

for file in experiments/studies/*.toml; do
    out="results/studies/$(basename "$file" .toml)"
    "$millstat" run "$file" --no-games --force --out "$out"
    "$millstat" report "$out" > /dev/null
done
