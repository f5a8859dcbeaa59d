# shellcheck shell=bash
# What the checks share. Source it from the repository's root.

step() {
  printf '\n==> [%(%T)T] %s\n' -1 "$*"
  "$@"
}

have() {
  command -v "$1" >/dev/null
}

# Installs Debian's packages.
debian() {
  local root=()
  [[ $EUID == 0 ]] || root=(sudo)
  have apt-get || { echo "install these, then run this again: $*" >&2; exit 1; }
  step "${root[@]}" apt-get update -qq
  step "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Exports SETPIECE as an absolute path, building the binary if the caller named none.
need_setpiece() {
  if [[ -z ${SETPIECE:-} ]]; then
    step cargo build --locked -p setpiece
    SETPIECE=${CARGO_TARGET_DIR:-target}/debug/setpiece
  fi
  SETPIECE=$(realpath -e "$SETPIECE")
  export SETPIECE
}

need_node() {
  have npm || { echo "install Node.js 20.19 or later, then run this again" >&2; exit 1; }
}

tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/tools")

# Puts conda-forge's package NAME, at VERSION, on PATH.
conda_forge() {
  local prefix=$tools/$1-$2
  if [[ ! -x $prefix/bin/$1 ]]; then
    have micromamba || { echo "install micromamba, or $1 $2 or later, then run this again" >&2; exit 1; }
    step micromamba create -qy -p "$prefix" --override-channels -c conda-forge "$1=$2"
  fi
  PATH=$prefix/bin:$PATH
}

# Puts the programs of requirements.txt on PATH.
need_python() {
  python3 -c 'import ensurepip' 2>/dev/null || debian python3-venv
  if ! cmp -s .ci/requirements.txt "$tools/python/requirements.txt"; then
    step python3 -m venv --clear "$tools/python"
    step "$tools/python/bin/pip" install -q --disable-pip-version-check -r .ci/requirements.txt
    cp .ci/requirements.txt "$tools/python"
  fi
  PATH=$tools/python/bin:$PATH
}

# Chromium, and the packages that drive it.
need_browser() {
  need_node
  have chromium || have chromium-browser || have google-chrome || debian chromium
  CHROMIUM=$(command -v chromium || command -v chromium-browser || command -v google-chrome)
  export CHROMIUM
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || step npm ci --no-audit --no-fund
}

# Sets `cross` to a cargo command that can build for TARGET, and `cross_folder` to its target folder.
# rustup's library for the target is used if it is installed, and conda-forge's toolchain otherwise.
# shellcheck disable=SC2034
need_target() {
  local version=1.96.0
  local prefix=$tools/rust-$version package=rust-std-$1
  cross=cargo cross_folder=${CARGO_TARGET_DIR:-target}
  if rustup target list --installed 2>/dev/null | grep -x "$1" >/dev/null; then return; fi

  # conda-forge has no library for this target, so cargo builds it from its source.
  [[ $1 != *-windows-gnu ]] || package=rust-src
  if ! compgen -G "$prefix/conda-meta/$package-$version-*" >/dev/null; then
    have micromamba || { echo "run \`rustup target add $1\`, then run this again" >&2; exit 1; }
    local verb=install
    [[ -d $prefix ]] || verb=create
    step micromamba $verb -qy -p "$prefix" --override-channels -c conda-forge {rust,"$package"}=$version
  fi
  cross_prefix=$prefix cross_folder=$tools/cross cross=conda_cargo
  if [[ $package == rust-src ]]; then
    cross=conda_cargo_with_std
    mkdir -p "$prefix/lib/rustlib/$1/lib"
    for start in rsbegin rsend; do
      RUSTC_BOOTSTRAP=1 "$prefix/bin/rustc" --target "$1" --emit=obj -o "$prefix/lib/rustlib/$1/lib/$start.o" \
        "$prefix/lib/rustlib/src/rust/library/rtstartup/$start.rs"
    done
  fi
}

conda_cargo() {
  PATH=$cross_prefix/bin:$PATH CARGO_TARGET_DIR=$cross_folder cargo "$@"
}

conda_cargo_with_std() {
  RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind conda_cargo "$@"
}
