# shellcheck shell=bash
# The node's cgroups. Needs state.sh.
#
# In version 1 they are children of the caller's, so the caller's limits cover the pods. Version 2 lets no cgroup have
# both processes and limited children, so there the node's is at the top, and its own processes are in a leaf of it.

CGROUP_TOP=/sys/fs/cgroup
CGROUP_LEAF=daemons

# One line per version 1 hierarchy: mount point, mount options, this process's cgroup.
hierarchies() {
  local controllers path mount options
  while IFS=: read -r _ controllers path; do
    [[ $controllers ]] || continue
    read -r mount options < <(findmnt -rn -t cgroup -O "${controllers%%,*}" -o TARGET,FS-OPTIONS) || continue
    echo "$mount $options ${path%/}"
  done </proc/self/cgroup
}

make_cgroup() {
  echo "$1/$CGROUP" >>"$DIR/cgroups"
  mkdir "$1/$CGROUP" || die "cannot make a cgroup in $1; in a container, it has to be a privileged one"
}

make_cgroups() {
  local mount path file
  if [[ -e $CGROUP_TOP/cgroup.controllers ]]; then
    echo +cpu +cpuset +memory +pids >"$CGROUP_TOP/cgroup.subtree_control" ||
      die "the kubelet needs the cpu, cpuset, memory and pids controllers, and $CGROUP_TOP cannot hand them down"
    make_cgroup "$CGROUP_TOP"
    return
  fi
  hierarchies >"$DIR/hierarchies"
  grep -q memory "$DIR/hierarchies" || die "the kubelet needs cgroups, and none with the memory controller is mounted"
  while read -r mount _ path; do
    make_cgroup "$mount$path"
    for file in cpuset.cpus cpuset.mems; do # a new cpuset is empty
      [[ ! -e $mount$path/$file ]] || cat "$mount$path/$file" >"$mount$path/$CGROUP/$file"
    done
  done <"$DIR/hierarchies"
}

join_cgroups() {
  local folder
  while read -r folder; do
    [[ ! -d $folder/$CGROUP_LEAF ]] || folder+=/$CGROUP_LEAF
    echo "$BASHPID" >"$folder/cgroup.procs"
  done <"$DIR/cgroups"
}

# On the node: mounted afresh, they show only the node's part.
mount_cgroups() {
  local mount options
  if [[ ! -e $DIR/hierarchies ]]; then
    mount -t cgroup2 cgroup2 "$CGROUP_TOP"
    mkdir "$CGROUP_TOP/$CGROUP_LEAF"
    echo "$BASHPID" >"$CGROUP_TOP/$CGROUP_LEAF/cgroup.procs"
    return
  fi
  mount -t tmpfs -o mode=755 tmpfs "$CGROUP_TOP"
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
