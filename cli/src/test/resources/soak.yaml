# Every kind of fault, once a minute. Only replica 3 is killed, so that the other processes grow old.
apiVersion: faultline.dev/v1alpha1
kind: Experiment
metadata: {name: soak}
spec:
  algorithm: {name: pbft}
  replicas: 4
  application: {name: kv}
  workload: {rate: 200}
  network: {latency: 1ms, jitter: 200us}
  faultSchedule: soak
  drain: 1m
---
apiVersion: faultline.dev/v1alpha1
kind: FaultSchedule
metadata: {name: soak}
spec:
  faults:
    - {name: lossy, at: 2s, every: 1m, duration: 3s, target: {count: 1}, omission: {probability: 30%, burst: 4}}
    - {name: far, at: 7s, every: 1m, duration: 3s, target: {count: 1}, network: {latency: 80ms, loss: 2%}}
    - {name: split, at: 12s, every: 1m, duration: 3s, partition: {groups: [[leader], [follower, follower, follower]]}}
    - {name: freeze, at: 19s, every: 1m, duration: 3s, target: {role: follower}, pause: {}}
    - {name: slow, at: 25s, every: 1m, duration: 3s, target: {role: leader}, slow: {delay: 2ms}}
    - {name: disk, at: 30s, every: 1m, duration: 3s, target: {count: 1}, disk: {latency: 5ms}}
    - {name: clock, at: 35s, every: 1m, duration: 3s, target: {count: 1}, clock: {rate: 3}}
    - {name: lie, at: 40s, every: 1m, duration: 3s, target: {replicas: [3]}, byzantine: {behavior: replay}}
    - {name: flip, at: 45s, every: 1m, target: {replicas: [3]}, memory: {symbol: version, flipBit: 20}}
    - {name: kill, at: 47s, every: 1m, duration: 3s, target: {replicas: [3]}, crash: {wipe: true}}
