# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this
# What every script needs. Like all that ./faultline sources, it also runs on macOS's bash 3.2.

ROOT=$(CDPATH='' cd -P -- "${BASH_SOURCE[0]%/*}/../.." && pwd)
export HOME=${HOME:-~}
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/faultline

say() { echo "${0##*/}: $*" >&2; }

# Status 3 is what the faultline command means by "the harness failed".
die() {
  say "$@"
  exit 3
}

# Prints the comment at the head of the running script.
usage() {
  sed -n '2,/^set /s/^# \{0,1\}//p' "$0" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

project_version() { sed -n 's|^  <version>\(.*\)</version>$|\1|p' "$ROOT/pom.xml"; }

# quietly CMD...: shows what CMD printed, on stderr, only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    echo "$output" >&2
    return 1
  }
}

# locked FILE CMD...: runs CMD in a subshell, one at a time. The lock ends with its holder, however that ends.
locked() {
  mkdir -p "${1%/*}"
  (
    if has flock; then flock 9; else perl -e 'flock STDIN, 2 or die $!' <&9; fi
    "${@:2}"
  ) 9>>"$1"
}
