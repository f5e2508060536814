#!/bin/sh
# The one entry script: finds or installs LLVM, then hands over to xtask/. Try `./x demo`.
set -eu
root=$(cd "$(dirname "$0")" && pwd)

# An LLVM is usable if it is one of these versions and has its headers and shared library.
find_llvm() {
    for version in ${PHASEBOOK_LLVM:-19 22 21 20 18 17 16}; do
        for config in "llvm-config-$version" llvm-config \
            "/opt/homebrew/opt/llvm@$version/bin/llvm-config" "/usr/local/opt/llvm@$version/bin/llvm-config"; do
            case $("$config" --version 2>/dev/null) in "$version".*) ;; *) continue ;; esac
            if [ -f "$("$config" --includedir)/llvm-c/Core.h" ] && "$config" --link-shared --libs >/dev/null 2>&1; then
                prefix=$("$config" --prefix)
                return 0
            fi
        done
    done
    return 1
}

install_llvm() {
    package="llvm-${PHASEBOOK_LLVM:-19}-dev"
    if ! command -v apt-get >/dev/null; then
        echo "./x: install LLVM 16 to 22 with its headers (Homebrew: llvm@19, Fedora: llvm-devel), then try again." >&2
        echo "Without it, 'cargo build --release' still builds all but the llvm engine and exercise." >&2
        exit 3
    fi
    echo "./x: no LLVM from 16 to 22 was found, so $package will be installed with apt-get." >&2
    [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
    $as_root apt-get update -qq >&2
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$package" gcc libc6-dev >&2
}

if ! command -v cargo >/dev/null; then
    echo "./x: cargo was not found. Install Rust from https://rustup.rs, then try again." >&2
    exit 3
fi
find_llvm || { install_llvm && find_llvm; } || { echo "./x: LLVM was installed, but cannot be found." >&2; exit 3; }

# llvm-sys looks for its LLVM under this name, and xtask picks the matching cargo feature.
[ "$version" -lt 18 ] && minor=0 || minor=1
export "LLVM_SYS_$version${minor}_PREFIX=$prefix" PHASEBOOK_LLVM="$version"
exec cargo run --quiet --manifest-path "$root/Cargo.toml" --package xtask -- "$@"
