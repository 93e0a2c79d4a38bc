# shellcheck shell=bash
# Finding, installing and building: shared by the scripts in this folder.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# The scripts also run in the bash 3.2 of macOS. Before 4.4, `set -u` takes an empty array for an unset one.
((BASH_VERSINFO[0] >= 5)) || set +u

# arguments_of PID prints that process's arguments, one a line.
# shellcheck disable=SC2034 # `cores` is for the scripts that source this one.
if [[ $OSTYPE == darwin* ]]; then
    cores=$(getconf _NPROCESSORS_ONLN)
    arguments_of() { ps -ww -o args= -p "$1" | tr ' ' '\n'; }
else
    cores=$(nproc)
    arguments_of() { tr '\0\n' '\n ' <"/proc/$1/cmdline"; }
fi

say() {
    printf 'corolint: %s\n' "$*" >&2
}

# Exit 1 means findings, so every failure of the set-up is 2.
die() {
    say "$@"
    exit 2
}

# Runs a command, and shows its output only if it fails, less Ninja's progress lines.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" | sed '\|^\[[0-9]*/[0-9]*\] |d' >&2
    return 1
}

source_version() {
    sed -n 's/^project(corolint VERSION \([^ ]*\).*/\1/p' "$root/CMakeLists.txt"
}

is_present() {
    local kind=$1 names
    read -ra names <<<"$2"
    case $kind in
    command) command -v "${names[@]}" ;;
    library) pkg-config --exists "${names[@]}" ;;
    header) cc -E -include "$2" -x c /dev/null ;;
    path) test -e "$2" ;;
    # A wrong LLVM_ROOT is for CMake to explain: no package mends it.
    libclang) [[ -n ${LLVM_ROOT:-} ]] || cmake -P "$root/scripts/cmake/libclang.cmake" ;;
    esac &>/dev/null
}

# missing_packages JOB...: prints the packages that those jobs of packages.txt lack, on one line.
missing_packages() {
    local job package kind names
    while read -r job package kind names; do
        if [[ -n $job && " $* " == *" $job "* ]] && ! is_present "$kind" "$names"; then
            printf '%s ' "$package"
        fi
    done <"$root/scripts/packages.txt"
}

die_for_packages() {
    [[ $OSTYPE != darwin* ]] ||
        die "some packages are missing. Install them with: brew install cmake ninja pkgconf llvm glib jansson libyaml"
    say "some packages are missing. On Debian or Ubuntu, install them with:"
    printf '    sudo apt-get install %s\n' "$*" >&2
    die "on another system, install their equivalents: see $root/docs/install.md"
}

install_packages() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
    command -v apt-get >/dev/null || die_for_packages "$@"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die_for_packages "$@"
        apt=(sudo "${apt[@]}")
    fi
    say "installing $*"
    # One unreachable source fails the update, although the others may hold all that is needed.
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" install --yes --no-install-recommends "$@" || die_for_packages "$@"
}

# install_missing JOB...
install_missing() {
    local packages
    read -ra packages <<<"$(missing_packages "$@")"
    ((${#packages[@]} == 0)) || install_packages "${packages[@]}"
}

# configure FOLDER [CMAKE OPTION...]
configure() {
    local folder=$1 options=("${@:2}")
    if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt"; then
        # The folder is new, or the checkout has moved.
        options+=(--fresh)
        command -v ninja >/dev/null && options+=(-G Ninja)
    fi
    [[ -z ${LLVM_ROOT:-} ]] || options+=("-DLLVM_ROOT=$LLVM_ROOT")
    quietly cmake -S "$root" -B "$folder" "${options[@]}" || die "CMake could not configure $folder"
}

# Whether the program in FOLDER is newer than its sources. It starts no build tool, so it is instant.
is_built() {
    local stamp=$1/built.stamp
    [[ -x $1/corolint && -e $stamp && -z ${LLVM_ROOT:+$(grep -LxF "$LLVM_ROOT" "$stamp")} ]] &&
        [[ -z $(find "$root"/{CMakeLists.txt,analyzer,rules,scripts/cmake} -newer "$stamp" -print -quit) ]]
}

# build_program FOLDER: builds the program alone. Two runs at once take turns.
build_program() {
    mkdir -p "$1" || die "cannot make $1; use a checkout that you can write to"
    cmake "-DFOLDER=$1" -P "$root/scripts/cmake/locked_build.cmake" || exit 2
}
