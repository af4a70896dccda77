# shellcheck shell=bash
# The copy of the jars that commands run from, and that images are made of. Needs build.sh and launch.sh.

# A run opens jars, and restarts replicas from them, long after it began. So it gets a copy that no build touches.
SNAPSHOTS=$ROOT/cli/target/snapshots
LATEST=$SNAPSHOTS/latest

is_ready() { ! cli_is_stale && [[ -f $LATEST && ! $CLI_STAMP -nt $LATEST ]]; }

# Those of the last day stay, since a command may be about to start from one.
remove_unused_snapshots() {
  local snapshot commands
  commands=$(ps -Aww -o args= 2>/dev/null) || return 0
  find "$SNAPSHOTS" -mindepth 1 -type d -mtime +0 | while read -r snapshot; do
    [[ $commands == *"/snapshots/${snapshot##*/}/"* ]] || rm -rf "$snapshot"
  done
}

build_and_snapshot() {
  local snapshot jar jars
  is_ready && return
  build_cli
  mkdir -p "$SNAPSHOTS"
  snapshot=$(mktemp -d "$SNAPSHOTS/XXXXXX")
  chmod 755 "$snapshot"
  list_cli_jars
  for jar in "${jars[@]}"; do
    # Maven rewrites our own jars in place. The libraries are large and never change.
    if [[ $jar == faultline-* ]] || ! ln "$CLI_LIB/$jar" "$snapshot" 2>/dev/null; then cp "$CLI_LIB/$jar" "$snapshot"; fi
  done
  make_class_archive "$snapshot/${jars[0]}"
  echo "${snapshot##*/}/${jars[0]}" >"$LATEST.new"
  mv "$LATEST.new" "$LATEST"
  remove_unused_snapshots
}
