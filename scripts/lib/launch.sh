# shellcheck shell=bash
# Starts the command from its jar. Needs only java on PATH.

# The JVM's own warnings would go to standard output, which is for results. It ignores another JDK's class archive.
JVM_OPTIONS=(--enable-native-access=ALL-UNNAMED -XX:+PerfDisableSharedMem
  -Xlog:disable '-Xlog:all=warning,cds*=off,aot*=off:stderr')

# make_class_archive JAR: writes classes.jsa beside it, after a short run on loopback, and takes the signatures off the
# libraries there. Without an archive, commands and replicas only start more slowly.
make_class_archive() {
  java -XX:TieredStopAtLevel=1 -cp "$1" dev.faultline.cli.ClassArchive &>"${1%/*}/classes.log" </dev/null ||
    echo "faultline: commands will start more slowly, for the reason in ${1%/*}/classes.log" >&2
}

# exec_cli JAR ARG...
exec_cli() {
  local archive=${1%/*}/classes.jsa
  # These end before the optimizing compiler would pay off.
  case ${2-} in validate | list | completion | --help | --version) JVM_OPTIONS+=(-XX:TieredStopAtLevel=1) ;; esac
  # At its own address the archive needs no patching, so all processes share its pages.
  [[ ! -f $archive ]] ||
    JVM_OPTIONS+=(-XX:SharedArchiveFile="$archive" -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0)
  exec java "${JVM_OPTIONS[@]}" -jar "$@"
}
