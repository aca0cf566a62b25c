apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: media.example.org, kind: Renderer}
replicas: {path: spec.size, default: 1, divisible: true}
podTemplate: spec.runtime.pods
references: [{path: spec.auth.tokenSecretRef.name, kind: Secret}]
status: {sum: [size, readyReplicas], same: [selector]}
healthy: "status.readyReplicas >= availabilityFloor(replicas, {}, {'maxUnavailable': '25%'})"
retain: [spec.paused]
