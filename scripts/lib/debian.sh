# shellcheck shell=bash
# Programs from Debian's packages. Needs common.sh.

PATH=$PATH:/usr/sbin:/sbin

apt_update() {
  has apt-get || die "needs Debian's packages $*, and this system has no apt-get. See docs/kubernetes.md for Docker and kind"
  ((EUID != 0)) || quietly apt-get update || say "apt-get update failed; going on with the lists at hand"
}

# debian_install COMMAND:PACKAGE...: installs the packages whose commands are missing. Only for those without a service.
debian_install() {
  local pair missing=()
  for pair; do has "${pair%:*}" || missing+=("${pair#*:}"); done
  ((${#missing[@]})) || return 0
  apt_update "${missing[@]}"
  ((EUID == 0)) || die "first run: sudo apt-get install ${missing[*]}"
  say "installing ${missing[*]} with apt"
  DEBIAN_FRONTEND=noninteractive quietly apt-get install --yes --no-install-recommends --no-remove \
    -o DPkg::Lock::Timeout=120 "${missing[@]}" || die "could not install ${missing[*]}"
}

debian_prefix() { echo "$CACHE/debian/$1"; }

# debian_unpack PACKAGE...: unpacks each into the cache folder. Installing them would enable their services,
# and Debian's containerd would replace the one that Docker brings.
debian_unpack() { locked "$CACHE/debian/lock" debian_unpack_missing "$@"; }

debian_unpack_missing() {
  local package missing=() download=$CACHE/debian/download
  for package; do [[ -d $(debian_prefix "$package") ]] || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  apt_update "${missing[@]}"
  say "unpacking Debian's ${missing[*]} into $CACHE/debian"
  rm -rf "$download"
  mkdir -p "$download"
  quietly env -C "$download" apt-get download "${missing[@]}" ||
    die "could not download ${missing[*]}; 'sudo apt-get update' may help"
  for package in "${missing[@]}"; do
    dpkg-deb --extract "$download/$package"_*.deb "$download/$package"
    mv "$download/$package" "$(debian_prefix "$package")"
  done
  rm -r "$download"
}

# Prints the path of the statically linked busybox, once busybox-static is unpacked.
busybox_path() { find "$(debian_prefix busybox-static)" -type f -path '*/bin/busybox'; }
