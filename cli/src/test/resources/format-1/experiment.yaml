apiVersion: faultline.dev/v1alpha1
kind: Experiment
metadata: {name: format-1}
spec:
  algorithm:
    name: pbft
    parameters: {leaderTimeout: 300ms, skipSilentLeaders: true, maxBatchBytes: 262144, pipeline: 64, checkpointPeriod: 16, signedRequests: false}
  replicas: 4
  tolerate: 1
  application:
    name: bank
    parameters: {accounts: 10, balance: 1000, thinkTime: 0s}
  workload: {rate: 50, arrivals: constant, payloadBytes: 128, generators: 1}
  network:
    latency: 2ms
    jitter: 0s
    distribution: normal
    loss: 0%
    duplicate: 0%
    corrupt: 0%
    reorder: 0%
    clients: {latency: 0s, jitter: 0s, distribution: normal, loss: 0%, duplicate: 0%, corrupt: 0%, reorder: 0%}
    engine: auto
  storage: {sync: false}
  vmi: {enabled: true}
  warmup: 200ms
  duration: 3s
  drain: 10s
  stop: false
  seed: 1
  objectives: {longestStall: 5s}
  faultSchedule: format-1
---
apiVersion: faultline.dev/v1alpha1
kind: FaultSchedule
metadata: {name: format-1}
spec:
  faults:
  - name: kill
    at: 500ms
    duration: 500ms
    target:
      replicas: [0]
    crash: {wipe: false}
  - name: lie
    at: 1.5s
    duration: 300ms
    target:
      replicas: [0]
    byzantine: {behavior: replay}
  - name: flip
    at: 2s
    target:
      replicas: [0]
    memory: {symbol: balance, flipBit: 20, offset: 0}
