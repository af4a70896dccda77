{{/* These take a list of the root and the component: prometheus or grafana. */}}

{{- define "faultline.monitoring.selector" -}}
{{ set (include "faultline.selector" (first .) | fromYaml) "app.kubernetes.io/component" (last .) | toYaml }}
{{- end }}

{{- define "faultline.monitoring.labels" -}}
{{ include "faultline.labelsWith" (list (first .) (dict "app.kubernetes.io/component" (last .))) }}
{{- end }}

{{- define "faultline.monitoring.name" -}}
{{ (first .).Release.Name }}-{{ last . }}
{{- end }}

{{- define "faultline.monitoring.metadata" -}}
name: {{ include "faultline.monitoring.name" . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "faultline.monitoring.labels" . | nindent 2 }}
{{- end }}

{{/* What both pods have. They go where the operator goes, which keeps all three off the nodes that are measured. */}}
{{- define "faultline.monitoring.pod" -}}
{{- $operator := (first .).Values.operator -}}
{{- $user := get (dict "prometheus" 65534 "grafana" 472) (last .) -}}
enableServiceLinks: false
imagePullSecrets: {{ toJson $operator.imagePullSecrets }}
nodeSelector: {{ toJson $operator.nodeSelector }}
tolerations: {{ toJson $operator.tolerations }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ $user }}
  runAsGroup: {{ $user }}
  fsGroup: {{ $user }}
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "faultline.monitoring.container" -}}
{{- $values := get (first .).Values.monitoring (last .) -}}
name: {{ last . }}
image: {{ $values.image | quote }}
resources: {{ toJson $values.resources }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* The rest take the root. */}}

{{/* The namespaces with pods to scrape, as a JSON array; an empty one means all. */}}
{{- define "faultline.monitoring.namespaces" -}}
{{ if .Values.watchNamespaces }}{{ append .Values.watchNamespaces .Release.Namespace | uniq | toJson }}{{ else }}[]{{ end }}
{{- end }}

{{- define "faultline.prometheus.config" -}}
global:
  scrape_interval: {{ .Values.monitoring.prometheus.interval }}
scrape_configs:
  - job_name: faultline
    # An orchestrator may run a user's image, which must not lead the scrape elsewhere.
    follow_redirects: false
    # Nor fill the memory that all runs share. Prometheus reads a whole answer before it counts the samples.
    sample_limit: {{ int .Values.monitoring.sampleLimit }}
    body_size_limit: {{ int .Values.monitoring.sampleLimit }}KB
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names: {{ include "faultline.monitoring.namespaces" . }}
        selectors:
          - role: pod
            label: app.kubernetes.io/name=faultline,app.kubernetes.io/component in (operator,orchestrator)
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: http, action: keep}
      # The address of a pod that has ended may be another's by now.
      - {source_labels: [__meta_kubernetes_pod_phase], regex: Succeeded|Failed, action: drop}
      - {source_labels: [__meta_kubernetes_namespace], target_label: namespace}
      - {source_labels: [__meta_kubernetes_pod_name], target_label: pod}
{{- end }}

{{- define "faultline.grafana.secret" -}}
{{ .Values.monitoring.grafana.existingSecret | default (include "faultline.monitoring.name" (list . "grafana")) }}
{{- end }}

{{- define "faultline.grafana.datasources" -}}
{{- $url := .Values.monitoring.grafana.prometheusUrl }}
{{- if and (not $url) (not .Values.monitoring.prometheus.enabled) }}
{{- fail "Grafana has no Prometheus: set monitoring.grafana.prometheusUrl to yours, or monitoring.grafana.enabled=false" }}
{{- end -}}
apiVersion: 1
datasources:
  - name: Prometheus
    uid: faultline-prometheus
    type: prometheus
    access: proxy
    # Grafana takes a single $ for the start of a variable.
    url: {{ $url | default (printf "http://%s:9090" (include "faultline.monitoring.name" (list . "prometheus"))) | replace "$" "$$" | quote }}
    isDefault: true
    editable: false
    jsonData:
      # $__rate_interval is at least four of these.
      timeInterval: {{ .Values.monitoring.prometheus.interval }}
{{- end }}
