{{- $sidecar := .Values.monitoring.dashboards }}
{{- if or $sidecar.enabled .Values.monitoring.grafana.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-dashboards
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "faultline.labelsWith" (list . (ternary $sidecar.labels (dict) $sidecar.enabled)) | nindent 4 }}
data: {{- (.Files.Glob "dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
