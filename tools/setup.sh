# shellcheck shell=bash
# The set-up that the scripts in tools/ share: Debian's packages, OTP's sources and the build. Source it.
#
# Set-up writes only to standard error and never reads standard input, since under tools/run both belong
# to the Erlang program. It needs nothing that a minimal Debian lacks.

set -euo pipefail

root=$(CDPATH='' cd -P -- "${BASH_SOURCE[0]%/*}/.." && pwd)

packages=(
  clang-22 llvm-22-dev lld-22 cmake ninja-build ccache python3
  libbenchmark-dev libboost1.81-dev libcli11-dev libfmt-dev libgmp-dev libgtest-dev libmimalloc-dev
  libpcre2-dev libssl-dev libxxhash-dev libzstd-dev zlib1g-dev
)

# Shared by all of a user's checkouts, and known to cmake/otp.cmake. It is outside the `clause` folder,
# which `clause-jit cache clear` empties.
conda_prefix=${XDG_CACHE_HOME:-~/.cache}/clause-otp/29
conda_client=$(type -P micromamba || type -P mamba || type -P conda || true)

if [[ ${CLAUSE_OTP_ROOT:-} == [^/]* ]]; then
  export CLAUSE_OTP_ROOT=$PWD/$CLAUSE_OTP_ROOT
fi
# All that decides where OTP comes from.
otp_request="${CLAUSE_OTP_ROOT:-}:$conda_client"

say() { printf 'clause: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

# Holds a lock on a folder until the calling shell or subshell ends.
lock_folder() {
  local descriptor
  mkdir -p -- "$1"
  exec {descriptor}<"$1"
  flock --nonblock "$descriptor" && return
  say "waiting for another set-up that is using $1"
  flock "$descriptor"
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=600 "$@" </dev/null >&2
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! type -P dpkg-query >/dev/null; then
    say "this is not Debian: if the next step fails, install this system's equivalents of $*"
    return
  fi
  local installed package missing=()
  # dpkg-query fails if it has never heard of one of them, but still lists the rest.
  installed=$(dpkg-query --show --showformat='${Package}=${db:Status-Status} ' "$@" 2>/dev/null || true)
  for package; do
    [[ " $installed" == *" $package=installed "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing ${missing[*]}"
  # One unreachable source fails the update, yet the packages may well be in the others.
  apt_get update || true
  apt_get install --yes --no-install-recommends "${missing[@]}" ||
    fail "cannot install packages. On Debian 12 (LLVM 22 is in bookworm-security), run this as root:" \
      "apt-get update && apt-get install ${missing[*]}"
}

# A conda prefix cannot be moved into place, so a file marks it as complete.
install_conda_otp() (
  lock_folder "${conda_prefix%/*}" || return
  [[ -e $conda_prefix/installed ]] && return
  say "installing Erlang/OTP 29 from conda-forge into $conda_prefix"
  rm -rf -- "$conda_prefix"
  "$conda_client" create --yes --quiet --prefix "$conda_prefix" --override-channels --channel conda-forge \
    erlang=29 && touch -- "$conda_prefix/installed"
)

# Sets otp_root to the folder that holds lib/stdlib-*, installing OTP if need be.
provide_otp() {
  if [[ -n ${CLAUSE_OTP_ROOT:-} ]]; then
    otp_root=$CLAUSE_OTP_ROOT
  elif [[ -e $conda_prefix/installed ]] || { [[ -n $conda_client ]] && install_conda_otp; }; then
    otp_root=$conda_prefix/lib/erlang
  else
    [[ -z $conda_client ]] || say "$conda_client could not install OTP 29, so Debian's OTP will be used"
    install_packages erlang-src erlang-base erlang-dev
    otp_root=/usr/lib/erlang
  fi
}

# Whether the OTP that a build folder uses is 29 or later. OTP 29 came with stdlib 8.
has_otp_29() {
  local stdlib=("$1"/lib/clause/otp/lib/stdlib-*)
  local version=${stdlib[-1]##*/stdlib-}
  [[ ${version%%.*} -ge 8 ]]
}

# The build folder of a preset in CMakePresets.json.
build_folder() {
  if [[ $1 == release ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# set_up PRESET TARGET: installs what is missing, then builds TARGET.
set_up() (
  local preset=$1 target=$2 build otp_root
  exec </dev/null >&2
  build=$(build_folder "$preset")
  lock_folder "$build"
  rm -f -- "$build/set-up.done"
  # The stamp dates from before the build, so a file that is edited meanwhile counts as newer.
  printf '%s' "$otp_request" >"$build/set-up.started"

  [[ $preset != ?san ]] || packages+=(libclang-rt-22-dev)
  install_packages "${packages[@]}"
  provide_otp
  cmake -S "$root" --preset "$preset" -DCLAUSE_OTP_ROOT="$otp_root" >"$build/configure.log" ||
    fail "CMake could not configure $build"
  cmake --build "$build" --target "$target" || fail "the build failed"
  has_otp_29 "$build" ||
    say "$otp_root is older than OTP 29, so parts of the library, such as json and ~kp, are missing." \
      "For OTP 29, put micromamba, mamba or conda on PATH, or set CLAUSE_OTP_ROOT to the folder that" \
      "holds its lib/stdlib-*. Then run tools/build."
  mv -- "$build/set-up.started" "$build/set-up.done"
)

# Runs find with the given expression on the project's own files and folders, named from its root.
find_in_project() (
  cd -- "$root"
  find . \( -path ./.git -o -path ./build -o -path './build-*' \) -prune -o "$@"
)

# Whether nothing has changed since the last set-up of the release build. Far quicker than asking dpkg,
# CMake and Ninja. A folder's own date shows that a file was added or removed.
is_up_to_date() {
  local build=$root/build
  [[ -f $build/set-up.done && -x $build/bin/clause-jit && -d $build/lib/clause/otp/lib ]] &&
    [[ $(<"$build/set-up.done") == "$otp_request" ]] &&
    [[ -z $(find_in_project -newer "$build/set-up.done" -print -quit) ]]
}
