# shellcheck shell=bash
# What both images stand on, made from this machine's own files: a Java runtime, tc, busybox and their libraries.
# Needs common.sh, debian.sh and build.sh.

# All of Java SE, since a plug-in may use any of it, and the JDK's diagnostic tools.
JAVA_MODULES=java.se,jdk.httpserver,jdk.unsupported,jdk.net,jdk.management,jdk.naming.dns,jdk.zipfs,jdk.jcmd,jdk.jfr

# copy_libraries FOLDER PROGRAM...: the shared libraries that the programs need, where the loader looks for them.
copy_libraries() {
  local folder name path
  folder=$(ldd "$BASH" | sed -n 's|.* => \(.*\)/libc\.so.*|\1|p')
  mkdir -p "$1$folder"
  while read -r name _ path _; do
    if [[ $name == /* && $name != *: ]]; then
      install -D "$name" "$1$name" # the loader itself
    elif [[ $path == /* && ! -e $1$folder/$name && ! -e $JAVA_HOME/lib/$name && $name != libjvm.so ]]; then
      install "$path" "$1$folder/$name"
    fi
  done < <(ldd "${@:2}" 2>/dev/null)
}

duckdb_jar() { echo "$CLI_LIB/$(grep -o 'duckdb_jdbc[^:]*' "$CLI_STAMP")"; }

fill_base_layer() {
  local busybox applet
  mkdir -p "$1"/{bin,sbin,etc,opt}
  mkdir -m 1777 "$1/tmp"
  printf '%s\n' root:x:0:0::/tmp:/bin/sh faultline:x:1000:1000::/tmp:/bin/sh >"$1/etc/passwd"
  printf '%s\n' root:x:0: faultline:x:1000: >"$1/etc/group"

  busybox=$(busybox_path)
  cp "$busybox" "$1/bin/"
  for applet in $("$busybox" --list | grep -vxE 'busybox|tc'); do ln -s busybox "$1/bin/$applet"; done
  cp -L "$(command -v tc)" "$1/sbin/"
  cp -rL --parents /usr/lib/locale/C.[uU]* "$1" # else Java takes file names and the environment for ASCII

  quietly jlink --add-modules "$JAVA_MODULES" --no-header-files --no-man-pages --generate-cds-archive \
    --output "$1/opt/java" || die "jlink failed"

  # DuckDB unpacks its native library as it starts.
  "$busybox" unzip -p "$(duckdb_jar)" "libduckdb_java.so_linux_$(dpkg --print-architecture)" >"$1/duckdb.so"
  copy_libraries "$1" "$JAVA_HOME"/{bin/java,lib/server/libjvm.so,lib/lib{zip,net,nio}.so} "$1/sbin/tc" "$1/duckdb.so"
  rm "$1/duckdb.so"
}
