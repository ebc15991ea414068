#!/usr/bin/env bash
# Makes results/solved/ again, solving what tables/ does not hold yet.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --quiet
millstat=target/release/millstat

for variant in morabaraba nine-mens-morris; do
    out=results/solved/$variant
    mkdir -p "$out"
    "$millstat" solve --wdl --variant "$variant" --out "tables/$variant" \
        --check --sample 1000000 > /dev/null
    cp "tables/$variant/sectors.csv" "$out"
    "$millstat" probe --tables "tables/$variant" --turns 4 --format csv > "$out/openings.csv"
done

# The openings whose values depend on the three-piece limit, as they are without it.
for variant in morabaraba nine-mens-morris; do
    off=$variant:three_piece_limit=0
    "$millstat" solve --wdl --variant "$off" --out "tables/$variant-unlimited" > /dev/null
    "$millstat" probe --tables "tables/$variant-unlimited" --variant "$off" --turns 4 --format csv |
        awk 'NR == FNR { sub(/,[^,]*$/, ""); limited[$0]; next }
             { row = $0; sub(/,[^,]*$/, "") } FNR == 1 || !($0 in limited) { print row }' \
            "results/solved/$variant/openings.csv" - > "results/solved/$variant/unlimited-openings.csv"
done

# The tables of twelve pieces hold those of fewer, and full_board matters only until the first shot.
extend() {
    "$millstat" solve --wdl --variant "$1" --out "tables/$2" --reuse "tables/$3" \
        --check --sample 100000 > /dev/null
}
extend morabaraba:full_board=first-loses morabaraba-first-loses morabaraba
extend morabaraba:diagonals=false plain nine-mens-morris
extend morabaraba:diagonals=false,full_board=first-loses plain-first-loses plain

starts() {
    for pieces in 9 10 11 12; do
        value=$("$millstat" probe --tables "tables/$3" --format csv \
            --variant "morabaraba:diagonals=$1,full_board=$2,pieces=$pieces" | sed -n 2p | cut -d, -f2)
        echo "$1,$2,$pieces,$value"
    done
}
{
    echo diagonals,full_board,pieces,value
    starts true draw morabaraba
    starts true first-loses morabaraba-first-loses
    starts false draw plain
    starts false first-loses plain-first-loses
} > results/solved/starts.csv

study() {
    out=results/solved/$1
    "$millstat" run "experiments/solved/$1.toml" --force --out "$out"
    if (($# > 1)); then
        "$millstat" blunders "$out" --force --positions 0 "${@:2}" > /dev/null
    fi
    "$millstat" report "$out" > /dev/null
}
study course --course --tables=tables/morabaraba
study blunders-whole --by-phase --tables=tables/{morabaraba,nine-mens-morris}
study perfect-morabaraba --tables=tables/morabaraba
study perfect-nine-mens-morris
study keeping-morabaraba --tables=tables/morabaraba
study keeping-nine-mens-morris --tables=tables/nine-mens-morris
study towards-perfect

"$millstat" openings --turns 3 --tables tables/morabaraba --force \
    --out experiments/studies/drawn-morabaraba.txt
"${PYTHON:-python3}" scripts/fairness.py "$millstat" tables/morabaraba results/solved/fairness

# Positions that neither the built-in exam nor the tuning of v4's search has had.
for variant in morabaraba nine-mens-morris; do
    positions=tables/$variant-exam.csv
    "$millstat" exam --tables "tables/$variant" --count 6000 --seed 77 > "$positions"
    "$millstat" exam v3:ms=5 v4:ms=5 v4:ms=5,book=false --variant "$variant" \
        --positions "$positions" --format csv > "results/solved/$variant/exam.csv"
done

"${PYTHON:-python3}" scripts/perfect_wins.py "$millstat" tables > results/solved/perfect-wins.csv

# data/README.md says how a build gets these results.
judges=$("${PYTHON:-python3}" scripts/judges.py "$millstat" tables)
echo "$judges" > results/solved/judges.csv
