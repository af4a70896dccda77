apiVersion: faultline.dev/v1alpha1
kind: Experiment
metadata:
  name: my-plugin
spec:
  algorithm:
    name: fixed-leader
    parameters: {poll: 100ms}
  application:
    name: tickets
  network:
    latency: 2ms
  faultSchedule: restart-leader
  warmup: 1s
  duration: 5s
  pods:
    image: faultline/replica-plugins:0.1.0 # only Kubernetes reads this
---
apiVersion: faultline.dev/v1alpha1
kind: FaultSchedule
metadata:
  name: restart-leader
spec:
  faults:
    - {name: restart, at: 1s, duration: 1s, target: {role: leader}, crash: {}}
