# shellcheck shell=bash
# Writes a cluster's credentials and its daemons' configuration. Needs state.sh.

# certificate NAME SUBJECT [OPENSSL-ARG...]
certificate() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
    -keyout "$DIR/etc/$1.key" -out "$DIR/etc/$1.crt" -subj "$2" "${@:3}" 2>>"$DIR/log/openssl.log"
}

# user NAME USER [GROUP]: a bearer token and etc/NAME.kubeconfig.
user() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,$2,$2${3:+,$3}" >>"$DIR/etc/tokens.csv"
  cat >"$DIR/etc/$1.kubeconfig" <<END
apiVersion: v1
kind: Config
current-context: local
contexts: [{name: local, context: {cluster: local, user: $1, namespace: default}}]
clusters: [{name: local, cluster: {server: "https://127.0.0.1:6443", certificate-authority: "$DIR/etc/ca.crt"}}]
users: [{name: $1, user: {token: "$token"}}]
END
}

write_credentials() {
  local etc=$DIR/etc
  local leaf=(-CA "$etc/ca.crt" -CAkey "$etc/ca.key" -addext basicConstraints=CA:FALSE)
  certificate ca /CN=test-ca
  certificate server /CN=server "${leaf[@]}" -addext \
    "subjectAltName=IP:127.0.0.1,IP:$NODE_IP,IP:$API_IP,DNS:$NODE,DNS:kubernetes,DNS:kubernetes.default,DNS:kubernetes.default.svc,DNS:kubernetes.default.svc.cluster.local"
  certificate kubelet-client /CN=apiserver/O=system:masters "${leaf[@]}"
  openssl genrsa -out "$etc/sa.key" 2048
  user admin admin system:masters
  user controller-manager system:kube-controller-manager
  user scheduler system:kube-scheduler
  user kubelet "system:node:$NODE" system:nodes
  user kube-proxy system:kube-proxy
}

write_node_config() {
  local etc=$DIR/etc
  printf '127.0.0.1 localhost\n%s %s\n' "$NODE_IP" "$NODE" >"$etc/hosts"
  echo "nameserver $NODE_IP" >"$etc/resolv.conf"

  cat >"$etc/containerd.toml" <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "$PAUSE_IMAGE"
  restrict_oom_score_adj = true  # lowering it needs CAP_SYS_RESOURCE
  disable_apparmor = true
  cni = { bin_dir = "$DIR/cni", conf_dir = "$etc/cni" }
END
  cat >"$etc/cni/10-bridge.conflist" <<END
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "subnet": "$POD_CIDR"}}]}
END
  cat >"$etc/kubelet.yaml" <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {x509: {clientCAFile: "$etc/ca.crt"}}
tlsCertFile: "$etc/server.crt"
tlsPrivateKeyFile: "$etc/server.key"
clusterDNS: [$NODE_IP]
clusterDomain: cluster.local
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
# Without CAP_SYS_RESOURCE, these two cannot be changed.
oomScoreAdj: $(</proc/self/oom_score_adj)
maxOpenFiles: $(ulimit -Hn)
makeIPTablesUtilChains: false
volumePluginDir: /var/lib/kubelet/volume-plugins
# The disk is shared with the host, and a collected image cannot be pulled again.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi, nodefs.available: "0%", nodefs.inodesFree: "0%", imagefs.available: "0%"}
END
}

# Names outside the cluster get NXDOMAIN at once: there is no upstream.
write_dns_config() {
  local etc=$DIR/etc
  cat >"$etc/Corefile" <<END
cluster.local in-addr.arpa {
  bind $NODE_IP
  errors
  kubernetes {
    ttl 1
    kubeconfig "$etc/admin.kubeconfig" local
    pods insecure
  }
}
. {
  bind $NODE_IP
  template ANY ANY {
    rcode NXDOMAIN
  }
}
END
}
