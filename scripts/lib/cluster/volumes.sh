# shellcheck shell=bash
# The default StorageClass: each claim gets a folder on the node, which is deleted with it. Sizes are not enforced.
# Kubernetes' own host-path provisioner will not do: only root can write to its folders, and they are in the host's /tmp.

STORAGE_CLASS=standard
PROVISIONER=faultline.dev/node-folder
VOLUMES=/var/lib/volumes

create_storage_class() {
  jq -n --arg name "$STORAGE_CLASS" --arg provisioner "$PROVISIONER" '{
    apiVersion: "storage.k8s.io/v1", kind: "StorageClass", $provisioner,
    metadata: {$name, annotations: {"storageclass.kubernetes.io/is-default-class": "true"}}}' | kubectl apply -f -
}

# each_change KIND PHASE HANDLER: calls HANDLER with the JSON of each of the class's objects that is in PHASE.
each_change() {
  local object
  while sleep 1; do # the API server ends every watch after a while
    kubectl get "$1" --all-namespaces --watch --output json |
      jq --unbuffered -c --arg class "$STORAGE_CLASS" --arg phase "$2" \
        'select(.spec.storageClassName == $class and .status.phase == $phase and .metadata.deletionTimestamp == null)' |
      while read -r object; do await "$3" "$object" || say "$3 failed on $object"; done || true
  done
}

create_volume() {
  local name
  name=pvc-$(jq -r .metadata.uid <<<"$1")
  install -d -m 777 "$VOLUMES/$name"
  jq --arg name "$name" --arg path "$VOLUMES/$name" --arg provisioner "$PROVISIONER" '{
    apiVersion: "v1", kind: "PersistentVolume",
    metadata: {$name, annotations: {"pv.kubernetes.io/provisioned-by": $provisioner}},
    spec: {
      storageClassName: .spec.storageClassName, accessModes: .spec.accessModes,
      capacity: {storage: .spec.resources.requests.storage}, claimRef: (.metadata | {namespace, name, uid}),
      persistentVolumeReclaimPolicy: "Delete", hostPath: {$path}}}' <<<"$1" | kubectl apply --validate=false -f -
}

delete_volume() {
  local name
  name=$(jq -r 'select(.spec.persistentVolumeReclaimPolicy == "Delete") | .metadata.name' <<<"$1")
  [[ $name ]] || return 0
  rm -rf "${VOLUMES:?}/$name"
  kubectl delete persistentvolume "$name" --ignore-not-found --wait=false
}

provision_volumes() {
  await create_storage_class
  each_change persistentvolumeclaims Pending create_volume
}

reclaim_volumes() { each_change persistentvolumes Released delete_volume; }
