apiVersion: v2
name: faultline
description: Benchmarks state machine replication under faults
type: application
version: 0.1.0
appVersion: 0.1.0
# Native sidecars.
kubeVersion: ">=1.29.0-0"
