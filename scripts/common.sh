# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share. Sourcing it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Debian's packages, by what they are for.
build_packages=(gcc libc6-dev make cmake pkg-config ocl-icd-opencl-dev libcjson-dev libmpfr-dev libsleef-dev
    libpcre2-dev libdw-dev)
report_packages=(python3 python3-jinja2)
command -v gnuplot >/dev/null || report_packages+=(gnuplot-nox) # it conflicts with Debian's other gnuplots
deb_packages=(git dpkg-dev file)
aarch64_packages=(gcc-aarch64-linux-gnu qemu-user)

cpu_stacks=(pocl pocl7 intel rusticl oclgrind)
export CLVET_STACKS=${CLVET_STACKS:-${XDG_CACHE_HOME:-$HOME/.cache}/clvet/stacks}

# Prints the script's "Usage:" comment, and ends it.
usage() {
    sed -n 's/^# \(Usage: \)/\1/p' "scripts/${0##*/}" >&2
    exit 2
}

# Whether apt knows a version of the package, as of its last update.
has_package() {
    [[ $(apt-cache show "$1" 2>/dev/null) ]]
}

# Installs those of the Debian packages that are missing. Where it cannot, it names them and goes on.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Install your system's packages for: $*" >&2
        return
    fi
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return
        fi
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}
