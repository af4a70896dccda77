# How long two algorithms stall when their leader crashes, by cluster size: 4 combinations, 3 runs each.
apiVersion: faultline.dev/v1alpha1
kind: Campaign
metadata:
  name: lose-the-leader
spec:
  template:
    workload:
      rate: 200
    network:
      latency: 2ms
    faultSchedule: kill-leader
    duration: 10s
    seed: 1
  matrix:
    algorithm.name: [minbft, raft]
    replicas: [3, 5]
---
apiVersion: faultline.dev/v1alpha1
kind: FaultSchedule
metadata:
  name: kill-leader
spec:
  faults:
    - name: kill
      at: 4s
      target: {role: leader}
      crash: {}
