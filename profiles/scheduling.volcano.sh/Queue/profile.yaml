apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: scheduling.volcano.sh, kind: Queue, versions: [v1beta1]}

retain:
  # The member's controller puts a queue that has no parent under the root.
  - {path: spec.parent, unlessSet: default}
  # mutate_queue.go fills in a weight at creation only, and an update without one is refused. Before 1.12 the CRD has
  # no default for it.
  - {path: spec.weight, when: "spec.?weight.orValue(0) == 0"}
  # The scheduler of Volcano 1.11 to 1.14 sizes the root queue by its cluster.
  - {path: "spec.{deserved,guarantee}", unlessSet: default, when: metadata.name == 'root'}
  # mutate_queue.go puts the root before a hierarchy and its weights, at creation only.
  - path:
      - metadata.annotations["volcano.sh/hierarchy"]
      - metadata.annotations["volcano.sh/hierarchy-weights"]
    when: >-
      [['volcano.sh/hierarchy', 'root/'], ['volcano.sh/hierarchy-weights', '1/']].all(pair,
        observed.metadata.annotations[pair[0]] == pair[1] + metadata.annotations[pair[0]])

status:
  worst: {state: [Unknown, Closing, Closed, Open]}
  sum: allocated
  # Older releases, such as 1.9, count their pod groups here.
  count: [pending, inqueue, running, completed, unknown]
  conditions: false
  observedGeneration: false

# This follows pkg/controllers/queue of Volcano 1.15. Only a user's command closes a queue, and its children with it.
healthy: status.state in ['Open', 'Closing', 'Closed']
