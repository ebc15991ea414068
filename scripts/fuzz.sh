#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer, which needs a C++ compiler: scripts/fuzz.sh SECONDS [TARGET...]
# An input that fails is kept in target/fuzz/TARGET/, and belongs in a test.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:?give the seconds for each target}
shift
[ $# -gt 0 ] || set -- notation specs uci games lists manifest journal table

host=$(rustc --print host-tuple)
flags=(-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares})
RUSTFLAGS="${flags[*]}" cargo build --release --target "$host" --manifest-path fuzz/Cargo.toml --target-dir target/fuzz

status=0
for target in "$@"; do
    mkdir -p "target/fuzz/$target/corpus"
    TARGET=$target CORPUS=target/fuzz/$target/corpus "target/fuzz/$host/release/millstat-fuzz" \
        -max_total_time="$seconds" -timeout=20 -artifact_prefix="target/fuzz/$target/" \
        "target/fuzz/$target/corpus" < /dev/null || status=1
done
exit $status
