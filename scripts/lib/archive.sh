# shellcheck shell=bash
# Writes image archives, as `docker save` does. A layer is a folder with layer.tar and its digest.

# pack_layer FOLDER LAYER: the same files give the same digest, so a runtime that has the layer skips it.
pack_layer() {
  mkdir -p "$2"
  # A class archive fits only jars that have kept their times.
  find "$1" ! -name '*.jar' -exec touch -h -d @0 {} +
  tar -C "$1" --sort=name --owner=0 --group=0 --numeric-owner --mode=a+rX -cf "$2/layer.tar" .
  sha256sum <"$2/layer.tar" | cut -d' ' -f1 >"$2/digest"
}

# write_archive NAME:TAG CONFIG-JSON LAYER... >IMAGE.tar: the layers' folders must differ in their last names.
write_archive() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  digests=() members=() sources=()
  for layer in "${@:3}"; do
    digests+=("sha256:$(<"$layer/digest")")
    members+=("${layer##*/}/layer.tar")
    sources+=(-C "${layer%/*}" "${members[-1]}")
  done
  jq -n --arg architecture "$(dpkg --print-architecture)" --argjson config "$2" \
    '{$architecture, os: "linux", $config, rootfs: {type: "layers", diff_ids: $ARGS.positional}}' \
    --args "${digests[@]}" >"$work/config.json"
  jq -n --arg name "$1" '[{Config: "config.json", RepoTags: [$name], Layers: $ARGS.positional}]' \
    --args "${members[@]}" >"$work/manifest.json"
  tar -c -C "$work" manifest.json config.json "${sources[@]}"
)
