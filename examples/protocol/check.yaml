# Searches the protocol of Election.java, which docs/performance-checks.md explains.
apiVersion: faultline.dev/v1alpha1
kind: PerformanceCheck
metadata:
  name: election
spec:
  template:
    algorithm: {name: election}
    replicas: 5
    network: {latency: 2ms, jitter: 500us}
    seed: 1
  runs: 500
