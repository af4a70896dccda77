{{- define "faultline.rules" }}
- apiGroups: [faultline.dev]
  resources: [experiments, faultschedules, performancechecks, campaigns]
  verbs: [get, list, watch]
# Some clusters ask for the right to finalizers before an object may block its owner's deletion.
- apiGroups: [faultline.dev]
  resources: [experiments/status, experiments/finalizers, performancechecks/status, performancechecks/finalizers]
  verbs: [update]
- apiGroups: [faultline.dev]
  resources: [campaigns/status, campaigns/finalizers]
  verbs: [update]
# A Campaign's runs are Experiments, each with a schedule of its own.
- apiGroups: [faultline.dev]
  resources: [experiments]
  verbs: [create, delete]
- apiGroups: [faultline.dev]
  resources: [faultschedules]
  verbs: [create]
# For the edits of a live page.
- apiGroups: [faultline.dev]
  resources: [experiments, faultschedules]
  verbs: [patch]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, create, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, delete]
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [get, create, patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}

{{- /* A role and its binding to the operator. Without a namespace they are the cluster's. */}}
{{- define "faultline.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "faultline.labels" .root | nindent 4 }}
rules: {{- .rules | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "faultline.labels" .root | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "faultline.operator" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}

{{- $operator := include "faultline.operator" . }}
{{- $key := printf "%s-key" $operator }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $operator }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "faultline.labels" . | nindent 4 }}
---
# The operator draws a key into it, and derives each run's secret from that. It is kept, so that the next installation
# can go on with the runs of this one.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $key }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "faultline.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
{{- $ownKey := printf "- {apiGroups: [\"\"], resources: [secrets], resourceNames: [%s], verbs: [get, update]}" $key }}
{{- include "faultline.grant" (dict "root" . "name" $key "namespace" .Release.Namespace "rules" $ownKey) }}
{{- range .Values.watchNamespaces | default (list "") }}
{{- include "faultline.grant" (dict "root" $ "name" $operator "namespace" . "rules" (include "faultline.rules" $)) }}
{{- end }}
