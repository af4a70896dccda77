{{- define "faultline.operator" -}}
{{ .Release.Name }}-operator
{{- end }}

{{- define "faultline.selector" -}}
app.kubernetes.io/name: faultline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: operator
{{- end }}

{{- define "faultline.labels" -}}
{{ include "faultline.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The chart's labels and the user's, which win. Takes a list of the root and the user's labels. */}}
{{- define "faultline.labelsWith" -}}
{{ merge (dict) (last .) (include "faultline.labels" (first .) | fromYaml) | toYaml }}
{{- end }}
