# shellcheck shell=bash
# Finds or installs the JDK and Maven. Needs common.sh and conda.sh.

JDK_VERSION=25
JDK_PROGRAM=javac # a release builds nothing, and asks only for java
JDK_PACKAGE=openjdk=25.0.2
MAVEN_PACKAGE=maven=3.9.16
USUAL_JDK_FOLDERS=/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/opt:/opt/java:/opt/homebrew/opt:/usr/local/opt
USUAL_JDK_FOLDERS+=:/Library/Java/JavaVirtualMachines:$HOME/Library/Java/JavaVirtualMachines
USUAL_JDK_FOLDERS+=:$HOME/.sdkman/candidates/java:$HOME/.jdks:$HOME/.asdf/installs/java:$HOME/.local/share/mise/installs/java

# Takes the first argument that is a new enough JDK. It reads the release file, since starting each JVM would be slow.
pick_jdk() {
  local home line
  for home; do
    [[ -x $home/bin/$JDK_PROGRAM && -r $home/release ]] || continue
    while read -r line; do
      if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= JDK_VERSION)); then
        export JAVA_HOME=$home
        return
      fi
    done <"$home/release"
  done
  return 1
}

find_jdk() {
  local program folder folders
  pick_jdk "${JAVA_HOME-}" && return
  if program=$(command -v "$JDK_PROGRAM") && program=$(readlink -f "$program") && pick_jdk "${program%/bin/*}"; then return; fi
  IFS=: read -ra folders <<<"${FAULTLINE_JDK_FOLDERS:-$USUAL_JDK_FOLDERS}"
  for folder in "${folders[@]}"; do
    pick_jdk "$folder"/* "$folder"/*/Contents/Home "$folder"/openjdk*/libexec/openjdk.jdk/Contents/Home && return
  done
  conda_installed "$JDK_PACKAGE" && pick_jdk "$(conda_prefix "$JDK_PACKAGE")/lib/jvm"
}

# Sets JAVA_HOME, and puts that JDK first on PATH.
use_jdk() {
  if ! find_jdk; then
    has micromamba || die "found no JDK $JDK_VERSION. Do one of these, then run this again:
  - set JAVA_HOME to a JDK $JDK_VERSION, such as the one from https://adoptium.net
  - install one: 'sudo apt install openjdk-$JDK_VERSION-jdk-headless' (Debian 13, Ubuntu) or 'brew install openjdk@$JDK_VERSION' (macOS)
  - $MICROMAMBA_ADVICE, with which this script installs one without root"
    conda_install "$JDK_PACKAGE"
    find_jdk || die "$JDK_PACKAGE has no JDK in $(conda_prefix "$JDK_PACKAGE")/lib/jvm"
  fi
  PATH=$JAVA_HOME/bin:$PATH
  # In the C locale, Java garbles file names and arguments that are not ASCII. It also falls back on that locale when a
  # variable names one that is not installed, of which `locale` complains.
  case $(locale charmap 2>&1) in ANSI_X3.4-1968 | *locale:*) export LC_ALL=C.UTF-8 ;; esac 2>/dev/null
}

use_maven() {
  has mvn && return
  conda_installed "$MAVEN_PACKAGE" || has micromamba || die "found no Maven. Do one of these, then run this again:
  - install it: 'sudo apt install maven' (Debian, Ubuntu) or 'brew install maven' (macOS)
  - $MICROMAMBA_ADVICE, with which this script installs it without root"
  conda_use "$MAVEN_PACKAGE" --no-deps # its dependency is another JDK
}
