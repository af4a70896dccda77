# The chart's values on a node that can pull no image. `scripts/cluster load` makes this one; there is none of Grafana.
monitoring:
  prometheus:
    image: faultline/prometheus:local
  grafana:
    enabled: false
