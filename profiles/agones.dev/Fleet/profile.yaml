apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: agones.dev, kind: Fleet, versions: [v1]}

# It follows pkg/fleets, pkg/gameservers/controller.go and pkg/apis/agones/v1/gameserver.go in Agones v1.60.0.
# Karmada would delete a Fleet of 0 from its members, and with it the servers on which games are still played.
replicas: {path: spec.replicas, default: 0, divisible: true, staysAtZero: true}
# Each pod gets the SDK's sidecar, which asks for 30m in a default install.
podSpec:
  expr: >-
    overlaid([
      {'initContainers': [{'name': 'sdk', 'restartPolicy': 'Always', 'resources': {'requests': {'cpu': '30m'}}}]},
      spec.template.spec.template.spec], ['append'])

retain:
  # A FleetAutoscaler writes the member's count. To keep that over a stated one, use the label retain-replicas.
  - {path: spec.replicas, unlessSet: default}
  # ApplyDefaults in fleet.go runs at creation only, and Validate refuses an update that has no strategy.
  - {path: spec.strategy.type, unlessSet: default}
  - path: spec.strategy.rollingUpdate.{maxSurge,maxUnavailable}
    unlessSet: default
    when: spec.?strategy.?type.orValue('') != 'Recreate'
  - {path: spec.scheduling, unlessSet: default, when: value == 'Packed'}

status:
  count: [replicas, readyReplicas, reservedReplicas, allocatedReplicas]
  sum: [allocations, players, counters, lists]
  conditions: false
  observedGeneration: false

held: replicas == 0
# A first start needs every server. Once games are played some are always being replaced, so the floor is enough.
# An update may take one server away even beside a surge.
healthy: >-
  status.?readyReplicas.orValue(0) + status.?reservedReplicas.orValue(0) + status.?allocatedReplicas.orValue(0) >= (
    metadata.generation == 1 && status.?allocatedReplicas.orValue(0) == 0 ? replicas : availabilityFloor(replicas,
      {?'maxUnavailable': spec.?strategy.?rollingUpdate.?maxUnavailable}, {'maxUnavailable': '25%'}))
