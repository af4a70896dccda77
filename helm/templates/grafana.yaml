{{- if .Values.monitoring.grafana.enabled }}
{{- $self := list . "grafana" }}
{{- $name := include "faultline.monitoring.name" $self }}
{{- $datasources := include "faultline.grafana.datasources" . }}
{{- $dashboards := "/etc/grafana/dashboards" }}
{{- if not .Values.monitoring.grafana.existingSecret }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace $name }}
apiVersion: v1
kind: Secret
metadata: {{- include "faultline.monitoring.metadata" $self | nindent 2 }}
data:
  admin-password: {{ dig "data" "admin-password" (randAlphaNum 32 | b64enc) $installed | quote }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "faultline.monitoring.metadata" $self | nindent 2 }}
data:
  datasources.yaml: | {{- $datasources | nindent 4 }}
  dashboards.yaml: |
    apiVersion: 1
    providers:
      - name: faultline
        type: file
        # Above 10 Grafana polls, and so sees the changes of a ConfigMap, which raise no event on its files.
        updateIntervalSeconds: 30
        options:
          path: {{ $dashboards }}
---
apiVersion: v1
kind: Service
metadata: {{- include "faultline.monitoring.metadata" $self | nindent 2 }}
spec:
  selector: {{- include "faultline.monitoring.selector" $self | nindent 4 }}
  ports:
    - {name: http, port: 3000, targetPort: http}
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
      # Grafana reads its data sources as it starts.
      annotations:
        checksum/datasources: {{ sha256sum $datasources | quote }}
    spec:
      {{- include "faultline.monitoring.pod" $self | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - {{ include "faultline.monitoring.container" $self | indent 10 | trim }}
          env:
            - name: GF_SECURITY_ADMIN_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ include "faultline.grafana.secret" . | quote }}, key: admin-password}
            - {name: GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH, value: {{ $dashboards }}/experiment.json}
            # It needs nothing from outside the cluster.
            - {name: GF_ANALYTICS_REPORTING_ENABLED, value: "false"}
            - {name: GF_ANALYTICS_CHECK_FOR_UPDATES, value: "false"}
            - {name: GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES, value: "false"}
            - {name: GF_PLUGINS_PREINSTALL_DISABLED, value: "true"}
          ports:
            - {name: http, containerPort: 3000}
          readinessProbe:
            httpGet: {path: /api/health, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: provisioning, mountPath: /etc/grafana/provisioning/datasources/faultline.yaml, subPath: datasources.yaml}
            - {name: provisioning, mountPath: /etc/grafana/provisioning/dashboards/faultline.yaml, subPath: dashboards.yaml}
            - {name: dashboards, mountPath: {{ $dashboards }}}
            - {name: data, mountPath: /var/lib/grafana}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: provisioning, configMap: {name: {{ $name }}}}
        - {name: dashboards, configMap: {name: {{ .Release.Name }}-dashboards}}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
{{- end }}
