#!/usr/bin/env bash
# Installs what one kind of make target needs and does not find, and says what that is.
# Usage: scripts/setup.sh python|firmware|flash|emulator|figures|tls|ethernet|rtl|lint|test
set -euo pipefail
cd "$(dirname "$0")/.."

say() {
    echo "setup: $*" >&2
}

has() {
    command -v "$1" >/dev/null
}

# Whether the job of a Debian package is done already, by whatever means.
provided() {
    case $1 in
    python3-venv) [[ -n ${VENV:-} || -x .venv/bin/pip ]] || python3 -c 'import ensurepip' ;;
    gcc-arm-none-eabi) has arm-none-eabi-gcc ;;
    libnewlib-arm-none-eabi) [[ -f $(arm-none-eabi-gcc -print-file-name=libc.a) ]] ;;
    gcc) has "${CC:-cc}" ;;
    libc6-dev) "${CC:-cc}" -E -include stdio.h -x c /dev/null ;;
    libclang-rt-dev) clang -fsanitize=address -x c - -o /dev/null <<<'int main(void) {}' ;;
    xz-utils) has xz ;;
    iproute2) has ip ;;
    lld) has ld.lld ;;
    libsodium-dev) "${CC:-cc}" -E -include sodium.h -x c /dev/null ;;
    pkgconf) has pkg-config ;;
    qemu-user) has qemu-arm && has qemu-ppc ;;
    gcc-powerpc-linux-gnu) has powerpc-linux-gnu-gcc ;;
    libc6-dev-powerpc-cross) powerpc-linux-gnu-gcc -E -include stdio.h -x c /dev/null ;;
    stlink-tools) has st-flash || has openocd ;;
    *) has "$1" ;;
    esac >/dev/null 2>&1
}

install_packages() {
    local package missing=() sudo=()
    for package in "$@"; do
        provided "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! has apt-get; then
        say "install your system's equivalents of these Debian packages: ${missing[*]}"
        exit 1
    fi
    if ((EUID != 0)); then
        if ! has sudo; then
            say "there is no sudo; as root, run: apt-get install ${missing[*]}"
            exit 1
        fi
        sudo=(sudo)
    fi
    say "installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# $1 is empty, or an extra of pyproject.toml. A copy of that file marks each finished install.
install_python() {
    if [[ -n ${VENV:-} ]]; then
        [[ -x $VENV/bin/python ]] && return
        say "VENV=$VENV is no Python environment; unset it to have one made in .venv"
        exit 1
    fi
    local mark=.venv/installed${1:+-$1}.toml
    cmp -s pyproject.toml "$mark" && return
    if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        say "cbm4 needs Python 3.11 or later"
        exit 1
    fi
    say "installing cbm4 and its dependencies${1:+ for $1} from pyproject.toml into .venv"
    [[ -x .venv/bin/pip ]] || python3 -m venv .venv
    .venv/bin/python -m pip install -q --disable-pip-version-check -e ".${1:+[$1]}" >&2
    cp pyproject.toml .venv/installed.toml
    cp pyproject.toml "$mark"
}

install_renode() {
    if has renode || [[ -x .tools/renode/bin/renode ]]; then
        return
    fi
    if ! has micromamba; then
        say "there is neither renode nor micromamba to install it; its tests will be skipped"
        return
    fi
    say "installing renode-cli from conda-forge into .tools/renode"
    if ! micromamba create -q -y -p "$PWD/.tools/renode" -c conda-forge renode-cli >&2; then
        rm -rf .tools/renode
        say "Renode could not be installed; its tests will be skipped"
    fi
}

# Debian 12 lacks CBMC, but runs that of Debian 11. This leaves the system's apt sources alone.
unpack_older_cbmc() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    tools=$PWD/.tools
    # shellcheck disable=SC2016 # the format is apt's
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
    apt=(apt-get -qq -o Dir::Etc::sourcelist="$scratch/sources.list" -o Dir::Etc::sourceparts=-
        -o Dir::State::lists="$scratch/lists" -o Dir::Cache="$scratch" -o APT::Sandbox::User=root)
    cd "$scratch" && mkdir -p lists/partial "$tools" &&
        echo "deb $mirror bullseye main" >sources.list &&
        "${apt[@]}" update && "${apt[@]}" download cbmc && dpkg-deb -x cbmc_*.deb "$tools/cbmc"
)

install_cbmc() {
    if has cbmc || [[ -x .tools/cbmc/usr/bin/cbmc ]]; then
        return
    fi
    if ! has apt-get; then
        say "there is no cbmc; the proofs will be skipped"
    elif ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
        install_packages cbmc
    else
        install_packages minisat
        say "unpacking Debian 11's cbmc into .tools/cbmc"
        unpack_older_cbmc >&2 || say "CBMC could not be installed; the proofs will be skipped"
    fi
}

# Arguments: the package, its series, its name, and the variable that can name a copy instead.
install_source() {
    [[ -n ${!4:-} || -d .tools/$1 ]] && return
    say "fetching Debian's source package of $3 $2 into .tools/$1"
    scripts/fetch_source.sh "$1" "$2" && return
    say "$3 is missing; set $4 to an unpacked, current release of $2"
    return 1
}

install_mbedtls() { install_source mbedtls 3.6 "Mbed TLS" MBEDTLS_DIR; }

install_lwip() { install_source lwip 2.2 lwIP LWIP_DIR; }

install_openssl() {
    [[ -n ${OPENSSL_DIR:-} || -x .tools/openssl/bin/openssl ]] && return
    if has micromamba; then
        say "installing openssl from conda-forge into .tools/openssl"
        micromamba create -q -y -p "$PWD/.tools/openssl" -c conda-forge 'openssl>=3.5' >&2 && return
        rm -rf .tools/openssl
    fi
    say "OpenSSL is missing; install micromamba, or set OPENSSL_DIR to the prefix of 3.5 or later"
    return 1
}

install_tls_libraries() {
    local status=0
    install_mbedtls || status=1
    install_openssl || status=1
    return "$status"
}

firmware=(python3-venv gcc-arm-none-eabi libnewlib-arm-none-eabi)
emulator=("${firmware[@]}" gcc libc6-dev)
tls=("${emulator[@]}" bzip2 xz-utils)
checkers=(valgrind gdb-multiarch qemu-system-arm qemu-user gcc-powerpc-linux-gnu libc6-dev-powerpc-cross)
rtl=("${emulator[@]}" g++ verilator yosys)
lint=("${tls[@]}" git clang clang-format clang-tidy shellcheck g++ verilator)

case ${1:-} in
python) packages=(python3-venv) ;;
firmware) packages=("${firmware[@]}") ;;
flash) packages=("${firmware[@]}" stlink-tools) ;;
emulator) packages=("${emulator[@]}") ;;
figures) packages=("${rtl[@]}" "${tls[@]}") extra=plot ;;
tls) packages=("${tls[@]}") ;;
ethernet) packages=("${tls[@]}" iproute2) ;;
rtl) packages=("${rtl[@]}") ;;
lint) packages=("${lint[@]}") extra=dev ;;
test) packages=("${lint[@]}" yosys cmake iproute2 pkgconf libsodium-dev lld libclang-rt-dev "${checkers[@]}") extra=dev ;;
*)
    say "usage: $0 python|firmware|flash|emulator|figures|tls|ethernet|rtl|lint|test"
    exit 2
    ;;
esac

install_packages "${packages[@]}"
install_python "${extra:-}"
case $1 in
tls | figures) install_tls_libraries ;;
ethernet)
    install_tls_libraries
    install_lwip
    install_renode
    ;;
lint | test)
    install_tls_libraries || say "the checks of examples/tls that need it will be skipped"
    install_lwip || say "the checks of its Ethernet link will be skipped"
    ;;
esac
if [[ $1 == test ]]; then
    install_renode
    install_cbmc
fi
