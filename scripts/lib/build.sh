# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this
# Builds the command and the operator when they are missing or stale. Needs common.sh, conda.sh and jdk.sh.
#
# Each has a stamp that every Maven build of it writes, and that names its jars, and so its modules.

CLI_LIB=$ROOT/cli/target/lib
CLI_STAMP=$ROOT/cli/target/classpath
OPERATOR_APP=$ROOT/operator/target/quarkus-app
OPERATOR_STAMP=$OPERATOR_APP/quarkus-app-dependencies.txt
BUILD_LOCK=$ROOT/target/build.lock

# modules_of MODULE STAMP: sets the array `modules` to MODULE and the modules that it is built from.
modules_of() {
  local name
  modules=("$1")
  for name in "$ROOT"/*/pom.xml; do
    name=${name%/pom.xml} name=${name##*/}
    if [[ $2 == *faultline-"$name"[-:]* ]]; then modules+=("$name"); fi
  done
}

# changed_since STAMP MODULE...: folders count too, since deleting or renaming a file changes only its folder.
changed_since() {
  local module inputs=("$ROOT/pom.xml" "$ROOT/.mvn")
  for module in "${@:2}"; do
    inputs+=("$ROOT/$module/pom.xml")
    if [[ -d $ROOT/$module/src/main ]]; then inputs+=("$ROOT/$module/src/main"); fi
  done
  [[ $(find "${inputs[@]}" -newer "$1" -print -quit) ]]
}

# is_stale MODULE STAMP
is_stale() {
  local modules
  [[ -f $2 ]] || return 0
  modules_of "$1" "$(<"$2")"
  changed_since "$2" "${modules[@]}"
}

# Sets the array `jars` to the names of the command's jars, its own first. CLI_LIB may also hold those of older builds.
list_cli_jars() {
  local dependencies
  IFS=: read -ra dependencies <<<"$(<"$CLI_STAMP")"
  jars=("faultline-cli-$(project_version).jar" "${dependencies[@]#./}")
}

cli_is_stale() {
  local jar jars
  is_stale cli "$CLI_STAMP" && return
  list_cli_jars
  for jar in "${jars[@]}"; do [[ -f $CLI_LIB/$jar ]] || return 0; done
  return 1
}

# package MODULE STAMP
package() {
  local module modules=("$1") started=$ROOT/target/build-started
  touch "$started"
  if [[ -f $2 ]]; then
    modules_of "$1" "$(<"$2")"
    for module in "${modules[@]}"; do
      # Maven would keep a deleted resource.
      if changed_since "$2" "$module"; then rm -rf "$ROOT/$module/target/classes"; fi
    done
    touch -t 200001010000 "$2" # stale until this build succeeds
  fi
  quietly "$ROOT/scripts/mvn" --batch-mode --quiet --file "$ROOT/pom.xml" --projects "$1" --also-make \
    -Dmaven.test.skip=true package || die "the build failed"
  touch -r "$started" "$2" # so that a file saved during the build counts as changed
}

# The two below must run under BUILD_LOCK.

build_cli() {
  cli_is_stale || return 0
  use_maven
  if [[ -f $CLI_STAMP ]]; then say "building what has changed"; else say "building; the first time takes a minute or two"; fi
  rm -f "$CLI_LIB"/faultline-*.jar
  package cli "$CLI_STAMP"
}

build_operator() {
  is_stale operator "$OPERATOR_STAMP" || return 0
  use_maven
  say "building the operator"
  package operator "$OPERATOR_STAMP"
}
