apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: test.example.org, kind: Pool}
replicas: {path: spec.size, default: 1, divisible: true}
podTemplate: spec.template
status: {sum: [ready]}
healthy: status.?ready.orValue(0) >= spec.?size.orValue(1)
retain: [{path: spec.suspend, unlessSet: decision}]
