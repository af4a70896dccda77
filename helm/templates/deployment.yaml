apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "faultline.operator" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "faultline.labels" . | nindent 4 }}
spec:
  # Runs go on without the operator, so a gap costs less than two operators at once.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "faultline.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "faultline.labels" . | nindent 8 }}
      {{- if .Values.monitoring.scrapeAnnotations }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        prometheus.io/path: /metrics
      {{- end }}
    spec:
      serviceAccountName: {{ include "faultline.operator" . }}
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.operator.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.operator.nodeSelector }}
      tolerations: {{ toJson .Values.operator.tolerations }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ .Values.operator.image | quote }}
          imagePullPolicy: {{ .Values.operator.imagePullPolicy }}
          env:
            - name: FAULTLINE_RUNS
              value: {{ merge (pick .Values.monitoring "scrapeAnnotations") .Values.runs | toJson | quote }}
            - name: FAULTLINE_KEY_SECRET
              value: {{ include "faultline.operator" . }}-key
            - name: FAULTLINE_NAMESPACES
              value: {{ join "," .Values.watchNamespaces | quote }}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            timeoutSeconds: 5
          # A restart is the cure for a watch that stays broken.
          livenessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 20
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.operator.resources }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
