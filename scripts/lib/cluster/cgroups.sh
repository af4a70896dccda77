# shellcheck shell=bash
# The node's cgroups (version 1). They are children of the caller's, so the caller's limits cover the pods. Needs state.sh.

# One line per hierarchy: mount point, mount options, this process's cgroup.
hierarchies() {
  local controllers path mount options
  while IFS=: read -r _ controllers path; do
    [[ $controllers ]] || continue
    read -r mount options < <(findmnt -rn -t cgroup -O "${controllers%%,*}" -o TARGET,FS-OPTIONS) || continue
    echo "$mount $options ${path%/}"
  done </proc/self/cgroup
}

check_cgroups() {
  [[ $(hierarchies) == *memory* ]] || die "needs cgroup v1. With cgroup v2, use kind: see docs/kubernetes.md"
}

make_cgroups() {
  local mount path file
  hierarchies >"$DIR/hierarchies"
  while read -r mount _ path; do
    echo "$mount$path/$CGROUP" >>"$DIR/cgroups"
    mkdir "$mount$path/$CGROUP"
    for file in cpuset.cpus cpuset.mems; do # a new cpuset is empty
      [[ ! -e $mount$path/$file ]] || cat "$mount$path/$file" >"$mount$path/$CGROUP/$file"
    done
  done <"$DIR/hierarchies"
}

join_cgroups() {
  local folder
  while read -r folder; do echo "$BASHPID" >"$folder/cgroup.procs"; done <"$DIR/cgroups"
}

# On the node: mounted afresh, they show only the node's part.
mount_cgroups() {
  local mount options
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  while read -r mount options _; do
    mkdir -p "$mount"
    mount -t cgroup -o "${options%%,release_agent=*}" cgroup "$mount"
  done <"$DIR/hierarchies"
}

# A cgroup can be removed only once its processes have ended, so this also waits for them.
remove_cgroups() {
  local folder
  [[ -e $DIR/cgroups ]] || return 0
  while read -r folder; do
    [[ ! -d $folder ]] || await find "$folder" -depth -type d -delete || die "$folder is still in use"
  done <"$DIR/cgroups"
}
