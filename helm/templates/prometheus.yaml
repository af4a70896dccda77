{{- if .Values.monitoring.prometheus.enabled }}
{{- $self := list . "prometheus" }}
{{- $name := include "faultline.monitoring.name" $self }}
{{- $config := include "faultline.prometheus.config" . }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "faultline.monitoring.metadata" $self | nindent 2 }}
{{- range $namespace := include "faultline.monitoring.namespaces" . | fromJsonArray | default (list "") }}
{{- $role := ternary "ClusterRole" "Role" (empty $namespace) }}
{{- $metadata := include "faultline.monitoring.metadata" $self | fromYaml }}
{{- $metadata = ternary (omit $metadata "namespace") (set $metadata "namespace" $namespace) (empty $namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $role }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $role }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "faultline.monitoring.metadata" $self | nindent 2 }}
data:
  prometheus.yml: | {{- $config | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "faultline.monitoring.metadata" $self | nindent 2 }}
spec:
  selector: {{- include "faultline.monitoring.selector" $self | nindent 4 }}
  ports:
    - {name: http, port: 9090, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "faultline.monitoring.metadata" $self | nindent 2 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "faultline.monitoring.selector" $self | nindent 6 }}
  template:
    metadata:
      labels: {{- include "faultline.monitoring.labels" $self | nindent 8 }}
      # Prometheus reads its configuration as it starts.
      annotations:
        checksum/config: {{ sha256sum $config | quote }}
    spec:
      {{- include "faultline.monitoring.pod" $self | nindent 6 }}
      serviceAccountName: {{ $name }}
      containers:
        - {{ include "faultline.monitoring.container" $self | indent 10 | trim }}
          args:
            - --config.file=/etc/prometheus/prometheus.yml
            - --storage.tsdb.path=/prometheus
            - --storage.tsdb.retention.time={{ .Values.monitoring.prometheus.retention }}
            - --storage.tsdb.retention.size={{ .Values.monitoring.prometheus.retentionSize }}
          ports:
            - {name: http, containerPort: 9090}
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: config, mountPath: /etc/prometheus}
            - {name: data, mountPath: /prometheus}
      volumes:
        - {name: config, configMap: {name: {{ $name }}}}
        - {name: data, emptyDir: {}}
{{- end }}
