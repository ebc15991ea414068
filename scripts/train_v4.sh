#!/usr/bin/env bash
# Makes all that is built in for v4, solving what tables/ does not hold yet.
# It needs a Python with torch and numpy, and takes about an hour on two cores.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --quiet --bin millstat --example v4_samples
millstat=target/release/millstat

sample() {
    local tables=tables/$1-unlimited exam=src/study/exam/$1.csv
    "$millstat" solve --wdl --variant "$1:three_piece_limit=0" --out "$tables" > /dev/null
    target/release/examples/v4_samples "$tables" "$exam" "tables/samples/$1" "$2"
    cp "tables/samples/$1/book.bin" "src/engine/v4/$1.book"
}
sample morabaraba 2500000
sample nine-mens-morris 1000000

# glibc would hand each step's memory back to the system, which halves the speed.
export MALLOC_MMAP_THRESHOLD_=1000000000 MALLOC_TRIM_THRESHOLD_=4000000000
train() {
    "${PYTHON:-python3}" scripts/train_v4.py "tables/samples/$1" "$1" "$2" "src/engine/v4/$1.weights"
}
train morabaraba 24000 &
train nine-mens-morris 8000
wait $!
