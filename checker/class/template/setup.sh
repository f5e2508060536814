#!/usr/bin/env bash
# Gradescope runs this once, with a network, when it builds the image.
set -euo pipefail
root=${PHASEBOOK_ROOT:-}
source=$root/autograder/source
home=$root/opt/phasebook

# Students' code may have to run as another user, so the tools go where everyone can read them.
umask 022
mkdir -p "$home/bin"
install -m 755 "$source"/phasebook* "$home/bin"

if ! command -v cc curl python3 | awk 'END { exit NR < 3 }'; then
    apt-get update
    apt-get install -y --no-install-recommends ca-certificates curl gcc libc6-dev python3
fi
if [ -f "$source/llvm-version" ]; then
    llvm=$(cat "$source/llvm-version")
    if ! command -v "llvm-config-$llvm"; then
        apt-get update
        apt-get install -y gnupg lsb-release software-properties-common wget
        curl -fsSL https://apt.llvm.org/llvm.sh | bash -s "$llvm"
        apt-get install -y "llvm-$llvm-dev"
    fi
fi

echo "export PHASEBOOK_CACHE='$home/cache' PATH='$home/bin:$home/cargo/bin:$PATH'" > "$home/env"
if ! rustc --version 2>/dev/null | grep -qF "rustc @RUST@ "; then
    echo "export RUSTUP_HOME='$home/rustup' CARGO_HOME='$home/cargo'" >> "$home/env"
    . "$home/env"
    curl -fsSL https://sh.rustup.rs |
        sh -s -- -y --no-modify-path --profile minimal --default-toolchain @RUST@
fi
. "$home/env"

# This also builds the libraries that solutions link with, so that grading needs no network.
phasebook doctor
