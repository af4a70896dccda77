{{- if .Values.monitoring.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "faultline.labelsWith" (list . .Values.monitoring.podMonitor.labels) | nindent 4 }}
spec:
  {{- if .Values.watchNamespaces }}
  namespaceSelector: {matchNames: {{ include "faultline.monitoring.namespaces" . }}}
  {{- else }}
  namespaceSelector: {any: true}
  {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: faultline
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [operator, orchestrator]}
  sampleLimit: {{ int .Values.monitoring.sampleLimit }}
  podMetricsEndpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.monitoring.podMonitor.interval }}
{{- end }}
