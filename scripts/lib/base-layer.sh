# shellcheck shell=bash
# What both images stand on, made from this machine's own files: the JDK, tc, busybox and their libraries.
# Needs common.sh, debian.sh and build.sh.

# copy_libraries FOLDER PROGRAM...: the shared libraries that the programs need, where the loader looks for them.
copy_libraries() {
  local folder name path
  folder=$(ldd "$BASH" | sed -n 's|.* => \(.*\)/libc\.so.*|\1|p')
  mkdir -p "$1$folder"
  while read -r name _ path; do
    if [[ $name == /* ]]; then
      install -D "$name" "$1$name" # the loader itself
    elif [[ $path == /* && ! -e $1$folder/$name && ! -e $JAVA_HOME/lib/$name && $name != libjvm.so ]]; then
      install "$path" "$1$folder/$name"
    fi
  done < <(ldd "${@:2}" 2>/dev/null | sed -n 's/ (0x[0-9a-f]*)$//p')
}

duckdb_jar() { echo "$CLI_LIB/$(grep -o 'duckdb_jdbc[^:]*' "$CLI_STAMP")"; }

fill_base_layer() {
  local busybox applet
  mkdir -p "$1"/{bin,sbin,etc,opt/java}
  mkdir -m 1777 "$1/tmp"
  printf '%s\n' root:x:0:0::/tmp:/bin/sh faultline:x:1000:1000::/tmp:/bin/sh >"$1/etc/passwd"
  printf '%s\n' root:x:0: faultline:x:1000: >"$1/etc/group"

  busybox=$(busybox_path)
  cp "$busybox" "$1/bin/"
  for applet in $("$busybox" --list | grep -vxE 'busybox|tc'); do ln -s busybox "$1/bin/$applet"; done
  cp -L "$(command -v tc)" "$1/sbin/"
  cp -rL --parents /usr/lib/locale/C.[uU]* "$1" # else Java takes file names and the environment for ASCII

  # A copy, since not every JDK can run jlink.
  tar -c -C "$JAVA_HOME" --dereference --ignore-failed-read --exclude={src.zip,ct.sym,'classes_*.jsa'} \
    bin conf lib release | tar -x -C "$1/opt/java"

  # DuckDB unpacks its native library as it starts.
  "$busybox" unzip -p "$(duckdb_jar)" "libduckdb_java.so_linux_$(dpkg --print-architecture)" >"$1/duckdb.so"
  copy_libraries "$1" "$JAVA_HOME"/{bin/java,lib/server/libjvm.so,lib/lib{zip,net,nio}.so} "$1/sbin/tc" "$1/duckdb.so"
  rm "$1/duckdb.so"
}
