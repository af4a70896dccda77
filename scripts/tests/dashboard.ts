// What a file in grafana-dashboards/ must be, by Grafana's own types. `scripts/check dashboards` compiles each against it.
import type * as grafana from '@grafana/schema';
import type * as bargauge from '@grafana/schema/dist/esm/raw/composable/bargauge/panelcfg/x/BarGaugePanelCfg_types.gen';
import type * as heatmap from '@grafana/schema/dist/esm/raw/composable/heatmap/panelcfg/x/HeatmapPanelCfg_types.gen';
import type * as stat from '@grafana/schema/dist/esm/raw/composable/stat/panelcfg/x/StatPanelCfg_types.gen';
import type * as timeline from '@grafana/schema/dist/esm/raw/composable/statetimeline/panelcfg/x/StateTimelinePanelCfg_types.gen';
import type * as timeseries from '@grafana/schema/dist/esm/raw/composable/timeseries/panelcfg/x/TimeSeriesPanelCfg_types.gen';

// JSON has an enum's values, where the types have its members.
type Json<T> = T extends string ? `${T}` : T extends object ? { [K in keyof T]: Json<T[K]> } : T;

// Grafana fills in a panel's options from their defaults.
type Optional<T> = T extends unknown[] ? T : T extends object ? { [K in keyof T]?: Optional<T[K]> } : T;

// The schema leaves the fields of a query to its data source. These are Prometheus's.
type Target = grafana.DataQuery & { expr: string; legendFormat: string; format?: 'heatmap'; instant?: boolean; range?: boolean };
type Annotation = grafana.AnnotationQuery & { expr: string; step: string; titleFormat: string; tagKeys: string };

// The schema leaves `options` and `custom` open too, so each type of panel gets its own.
type Panel<Type, Options, Custom = never> = Omit<grafana.Panel, 'type' | 'options' | 'fieldConfig' | 'targets'> &
  Required<Pick<grafana.Panel, 'id' | 'title' | 'description' | 'datasource' | 'gridPos'>> & {
    type: Type;
    options: Optional<Options>;
    fieldConfig: { defaults: Omit<grafana.FieldConfig, 'custom'> & { unit: string; custom?: Custom }; overrides: [] };
    targets: Target[];
  };

type AnyPanel =
  | Panel<'bargauge', bargauge.Options>
  | Panel<'heatmap', heatmap.Options, heatmap.FieldConfig>
  | Panel<'stat', stat.Options>
  | Panel<'state-timeline', timeline.Options, timeline.FieldConfig>
  | Panel<'timeseries', timeseries.Options, timeseries.FieldConfig>;

export type Dashboard = Json<
  Omit<grafana.Dashboard, 'panels' | 'annotations'> & { panels: AnyPanel[]; annotations: { list: Annotation[] } }
>;
