apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: scheduling.volcano.sh/v1beta1
  kind: Queue
  metadata: {name: research, generation: 2}
  spec: {weight: 2}
cases:
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an open one is healthy
    object: {status: {state: Open}}
    expect: {healthy: true}
  - name: one that its user is closing is healthy
    object: {status: {state: Closing}}
    expect: {healthy: true}
  - name: one that its user closed is healthy
    object: {status: {state: Closed}}
    expect: {healthy: true}
  - name: one in an unknown state is unhealthy
    object: {status: {state: Unknown}}
    expect: {healthy: false}
  - name: allocations and pod groups add up
    members:
      ams: {state: Open, running: 2, allocated: {cpu: 1500m, memory: 1Gi}}
      fra: {state: Open, running: 1, allocated: {cpu: '2', memory: 512Mi, example.org/gpu: '4'}}
    expect:
      status: {state: Open, running: 3, allocated: {cpu: 3500m, memory: 1536Mi, example.org/gpu: '4'}}
  - name: it is not open while a member is silent
    object: {status: {state: Open}}
    members: {ams: {state: Open}, fra: null}
    expect: {status: {state: null}}
  - name: one closed member shows
    members: {ams: {state: Open}, fra: {state: Closed}}
    expect: {status: {state: Closed}}
  - name: it is closing until every member has drained
    members: {ams: {state: Closed}, fra: {state: Closing}}
    expect: {status: {state: Closing}}
  - name: the parent that the member gave it stays
    observed: {spec: {parent: root, deserved: {cpu: '8'}}}
    expect: {retained: {spec: {parent: root}}}
  - name: a defaulted weight stays
    object: {spec: {weight: null}}
    observed: {spec: {weight: 1}}
    expect: {retained: {spec: {weight: 1}}}
  - name: a stated weight wins
    observed: {spec: {weight: 1}}
    expect: {retained: {}}
  - name: the template's parent wins
    object: {spec: {parent: science}}
    observed: {spec: {parent: root}}
    expect: {retained: {}}
  - name: the root keeps its cluster's size
    object: {metadata: {name: root}}
    observed: {spec: {deserved: {cpu: '8'}}}
    expect: {retained: {spec: {deserved: {cpu: '8'}}}}
  - name: a hierarchy keeps the root that was put before it
    object: {metadata: {annotations: {volcano.sh/hierarchy: a/b, volcano.sh/hierarchy-weights: 2/3}}}
    observed: &rooted {metadata: {annotations: {volcano.sh/hierarchy: root/a/b, volcano.sh/hierarchy-weights: 1/2/3}}}
    expect: {retained: *rooted}
  - name: a changed hierarchy reaches the member
    object: {metadata: {annotations: {volcano.sh/hierarchy: root/a/c, volcano.sh/hierarchy-weights: 1/2/3}}}
    observed: *rooted
    expect: {retained: {}}
