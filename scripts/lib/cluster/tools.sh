# shellcheck shell=bash
# The programs that a cluster is made of, and the Prometheus that its chart runs. Needs conda.sh, debian.sh and state.sh.

KUBERNETES_VERSION=1.34.3
# Debian's build cannot discover pods.
PROMETHEUS_PACKAGE=prometheus=2.34.0

# Each package, and the programs that are taken from it.
declare -A CONDA_TOOLS=(
  ["kubernetes-server=$KUBERNETES_VERSION"]='kube-apiserver kube-controller-manager kube-scheduler'
  ["kubernetes-node=$KUBERNETES_VERSION"]='kubelet kube-proxy'
  ["kubernetes-client=$KUBERNETES_VERSION"]=kubectl
  ["$HELM_PACKAGE"]=helm
  ['etcd=3.4.16']=etcd
  ['coredns=1.8.4']=coredns
)

install_tools() {
  local package
  for package in "${!CONDA_TOOLS[@]}" "$PROMETHEUS_PACKAGE"; do conda_install "$package"; done
  debian_install nft:nftables ip:iproute2 jq:jq openssl:openssl
  debian_unpack containerd runc containernetworking-plugins busybox-static
}

# Links the programs into one folder, which leads the node's PATH: the packages bring others that would hide the user's.
link_tools() {
  local package tool
  for package in "${!CONDA_TOOLS[@]}"; do
    for tool in ${CONDA_TOOLS[$package]}; do ln -s "$(conda_prefix "$package")/bin/$tool" "$DIR/bin"; done
  done
  ln -s -t "$DIR/bin" "$(debian_prefix containerd)"/usr/bin/{containerd,containerd-shim-runc-v2,ctr} \
    "$(debian_prefix runc)/usr/sbin/runc"
  ln -s "$(debian_prefix containernetworking-plugins)/usr/lib/cni" "$DIR/cni"
}
