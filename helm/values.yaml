# The namespaces that the operator serves, which must exist. It then has no right in any other. Empty for all.
watchNamespaces: []

operator:
  image: faultline/operator:0.1.0
  imagePullPolicy: IfNotPresent
  imagePullSecrets: []
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []

# The pods and the result volume of each experiment.
runs:
  # Of replicas and orchestrators, unless spec.pods.image names another. The netem container always runs this one.
  image: faultline/replica:0.1.0
  imagePullPolicy: IfNotPresent
  # Unless spec.pods.resources is given. There is no CPU limit, because throttling would be measured as latency.
  replicaResources:
    requests: {cpu: 100m, memory: 256Mi}
  orchestratorResources:
    requests: {cpu: 100m, memory: 256Mi}
  volumeSize: 2Gi
  # Empty for the cluster's default class.
  storageClass: ""
  # The sidecar that injects memory faults. It always runs the image above.
  vmi:
    # privileged; capabilities, for only SYS_PTRACE and DAC_OVERRIDE; or forbidden.
    mode: privileged
    # Allow it beside an Experiment's own pods.image or pods.jvmOptions.
    allowCustomReplicas: false

monitoring:
  # The most series of one scrape, for the chart's Prometheus and the PodMonitor. A run with more is not scraped, and
  # the others are. It has room for 128 replicas with 256 types of message and 256 metrics each, and 10,000 faults.
  sampleLimit: 150000
  # The chart's own Prometheus and Grafana. They take the operator's imagePullSecrets, nodeSelector and tolerations,
  # and keep their data only as long as their pods.
  prometheus:
    enabled: true
    image: quay.io/prometheus/prometheus:v3.5.5
    # Between two scrapes.
    interval: 1s
    retention: 7d
    retentionSize: 2GB
    resources:
      requests: {cpu: 50m, memory: 128Mi}
      limits: {memory: 1Gi}
  grafana:
    enabled: true
    image: docker.io/grafana/grafana:12.4.10
    # A Secret of yours with the key admin-password. Empty for a generated password, which upgrades keep.
    existingSecret: ""
    # Of your own Prometheus, whose scrape interval prometheus.interval must then give. Empty for the chart's.
    prometheusUrl: ""
    resources:
      requests: {cpu: 50m, memory: 192Mi}
      limits: {memory: 1Gi}
  # The rest is for a monitoring stack that you already have.
  # prometheus.io/* annotations on the operator's and the orchestrators' pods.
  scrapeAnnotations: true
  # For the Prometheus Operator, whose definitions must be installed.
  podMonitor:
    enabled: false
    # Those that your Prometheus selects on, such as release: kube-prometheus-stack.
    labels: {}
    interval: 2s
  # A ConfigMap for the sidecar that loads Grafana's dashboards.
  dashboards:
    enabled: true
    labels:
      grafana_dashboard: "1"
