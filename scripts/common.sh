# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share. Sourcing it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_packages=(gcc libc6-dev make cmake pkg-config ocl-icd-opencl-dev libcjson-dev libmpfr-dev libsleef-dev)
cpu_stacks=(pocl3 pocl7 intel rusticl oclgrind)
export CLVET_STACKS=${CLVET_STACKS:-${XDG_CACHE_HOME:-$HOME/.cache}/clvet/stacks}

# Installs those of the Debian packages that are missing. Without apt it names them and goes on.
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
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# on_stack STACK COMMAND...: runs the command with that stack as the only driver. "all" gives every one.
on_stack() {
    env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$CLVET_STACKS/vendors/$1/" RUSTICL_ENABLE=llvmpipe \
        OCLGRIND_DATA_RACES=1 "${@:2}"
}
