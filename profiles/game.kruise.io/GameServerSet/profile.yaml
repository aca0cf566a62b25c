apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: game.kruise.io, kind: GameServerSet, versions: [v1alpha1]}

# It follows pkg/controllers/gameserverset and pkg/util/gameserver.go in OpenKruiseGame v1.0.0.
# Killing a server lowers the member's count. That lasts only if the template has the label retain-replicas.
replicas: {path: spec.replicas, divisible: true}
podTemplate: spec.gameServerTemplate
claimTemplates: spec.gameServerTemplate.volumeClaimTemplates
references:
  - {path: spec.network.networkConf.*.value, kind: Secret, when: item.name == 'TlsSecretName'}

# Under this strategy the controller lists each ID that it scales away, so that no new server takes it. The member's
# list stays while it covers the template's. Both may hold ranges such as 3-5, which are read as lists of their ends.
variables:
  - name: reserved
    expression: spec.?reserveGameServerIds.orValue([]).map(ids, string(ids).split('-').map(end, int(end.trim())))
  - name: reservedInMember
    expression: observed.spec.reserveGameServerIds.map(ids, string(ids).split('-').map(end, int(end.trim())))
retain:
  - path: spec.reserveGameServerIds
    when: >-
      spec.scaleStrategy.scaleDownStrategyType == 'ReserveIds' &&
      variables.reserved.all(ours, variables.reservedInMember.exists(theirs,
        theirs[0] <= math.least(ours) && math.greatest(ours) <= theirs[size(theirs) - 1]))

status:
  count: [replicas, currentReplicas, readyReplicas, availableReplicas, updatedReplicas, updatedReadyReplicas,
          maintainingReplicas, waitToBeDeletedReplicas, preDeleteReplicas]
  same: labelSelector
  conditions: false
  required: {replicas: 0, currentReplicas: 0, readyReplicas: 0, availableReplicas: 0, updatedReplicas: 0}

# The first generation is a first start, which needs every server. A rollingUpdate overrides the type OnDelete.
healthy: >-
  status.availableReplicas >= replicas || metadata.generation > 1 && status.availableReplicas >=
    availabilityFloor(replicas, spec.?updateStrategy.?rollingUpdate.or(spec.?updateStrategy), {})
