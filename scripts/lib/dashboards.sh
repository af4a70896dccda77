# shellcheck shell=bash
# Compiles the dashboards against the types of the Grafana that the chart installs. Needs common.sh and conda.sh.

# Each must make experiment.json wrong, or the types have stopped checking: a missing import makes them all `any`.
DASHBOARD_MISTAKES=(
  's/"graphTooltip"/"graphToolTip"/'
  's/"type": "heatmap"/"type": "heat-map"/'
  's/"layout": "le"/"layout": "lt"/'
  's/"mergeValues"/"mergedValues"/'
  's/"log": 10/"log": "10"/'
  's/"refresh": 2/"refresh": 7/'
  's/"legendFormat"/"legend"/'
)

install_grafana_types() {
  [[ ! -e $1/.complete ]] || return 0
  say "installing Grafana's types with npm into $1"
  quietly npm install --prefix "$1" --ignore-scripts "${@:2}" && touch "$1/.complete"
}

as_module() { printf 'import type {Dashboard} from "./dashboard"; export default %s satisfies Dashboard;\n' "$(cat)"; }

check_dashboards() (
  has npm || conda_use nodejs=22
  version=$(sed -n 's|.*image: .*grafana/grafana:||p' "$ROOT/helm/values.yaml")
  types=$CACHE/npm/grafana-schema-$version
  locked "$CACHE/npm/lock" install_grafana_types "$types" "@grafana/schema@$version" typescript@5.9.3 || return

  work=$(mktemp -d "$types/check.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work" || return
  cp "$ROOT/scripts/tests/dashboard.ts" .
  for file in "$ROOT"/grafana-dashboards/*.json; do
    # TypeScript takes more than JSON does.
    node -e 'JSON.parse(fs.readFileSync(0))' <"$file" && as_module <"$file" >"${file##*/}.ts" || return
  done
  for i in "${!DASHBOARD_MISTAKES[@]}"; do sed "${DASHBOARD_MISTAKES[i]}" experiment.json.ts >"mistake-$i.ts"; done

  "$types/node_modules/.bin/tsc" --noEmit --strict --skipLibCheck --pretty false --module preserve --lib es2022 ./*.ts >errors
  for i in "${!DASHBOARD_MISTAKES[@]}"; do
    grep -q "^mistake-$i\.ts" errors || die "the types let this mistake pass: ${DASHBOARD_MISTAKES[i]}"
  done
  ! awk '/^[^ ]/ { real = !/^mistake-/ } real' errors | grep .
)
