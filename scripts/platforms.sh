#!/usr/bin/env bash
# Checks other platforms from x86-64 Linux: scripts/platforms.sh [windows] [macos] [arm]
#
#   windows, macos  `cargo check` of the library, the binary and the tests. Nothing is run.
#                   CHECKED gives cargo other flags for what to check.
#   arm             Plays the pinned games on aarch64 Linux, under emulation. It needs Debian's
#                   qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
#
# The standard libraries come from conda-forge if micromamba is there, and else from rustup.
set -euo pipefail
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- windows macos arm
export CARGO_TARGET_DIR=$PWD/target/platforms

# Puts a compiler for a target on PATH. conda-forge has each in only some versions.
use_target() {
    export CARGO_BUILD_TARGET=$1
    if command -v micromamba > /dev/null; then
        local home=$CARGO_TARGET_DIR/rust-$1
        [ -x "$home/bin/cargo" ] || micromamba create --quiet --yes --no-deps --prefix "$home" \
            --channel conda-forge {rust,rust-std-"$1",rust-std-x86_64-unknown-linux-gnu}="$2"
        export PATH=$home/bin:$PATH
    else
        rustup target add "$1"
    fi
}

check() {
    use_target "$@"
    RUSTFLAGS=-Dwarnings cargo check --locked ${CHECKED:---all-targets --all-features}
}

windows() { check x86_64-pc-windows-msvc 1.95; }

macos() { check aarch64-apple-darwin 1.96; }

arm() {
    use_target aarch64-unknown-linux-gnu 1.94
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    # Rust 1.94 lacks nothing that millstat uses but these two, which it has as unstable features.
    local features="-Zcrate-attr=feature(cold_path,if_let_guard)"
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="$features -Aunused_features -Astable_features" \
        cargo build --locked --release --ignore-rust-version
    local millstat=$CARGO_TARGET_DIR/$CARGO_BUILD_TARGET/release/millstat out=$CARGO_TARGET_DIR/pinned
    for pinned in pinned_games pinned_{stronger,learnt,standard}_games; do
        qemu-aarch64 -L /usr/aarch64-linux-gnu "$millstat" run "tests/data/$pinned.toml" \
            --out "$out" --force > /dev/null 2>&1
        # Columns have been added since the games were pinned.
        python3 - "tests/data/$pinned.csv" "$out/games.csv" <<'END'
import sys

pinned, played = (open(path).read().splitlines() for path in sys.argv[1:])
assert all(f"{new},".startswith(f"{old},") for old, new in zip(pinned, played, strict=True))
print(f"All {len(pinned) - 1} games of {sys.argv[1]} are the same.")
END
    done
}

for platform in "$@"; do
    case $platform in
        windows | macos | arm) ("$platform") ;;
        *) echo "unknown platform $platform: choose among windows, macos and arm" >&2; exit 2 ;;
    esac
done
