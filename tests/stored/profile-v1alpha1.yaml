# Every key of dragoman/v1alpha1, with its cases. Users keep such files: add to this one, and never change it.
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: [example.org, example.net], kind: Pool, versions: v1}
replicas: {path: spec.size, expr: spec.size + 0, default: 1, divisible: true, onlyIfSet: true}
podTemplate: spec.template
podSpec: [spec.pod]
containers: spec.{agent,exporter}
claimTemplates: spec.claims[*]
references:
  - {path: 'spec["token.ref"].name', kind: Secret, namespace: {path: spec.home}, when: key == ''}
  - {path: spec.refs.*.name, kind: {path: item.kind}, apiVersion: {path: item.apiVersion}, group: {expr: item.group}}
apiVersions: {Disk.example.org: v2}
status:
  sum: [size, zones.*.ready]
  max: epoch
  earliest: started
  latest: synced
  completed: ended
  same: selector
  union: addresses
  worst: {phase: [Failed, Running]}
  follow: {message: phase}
  keys: {zones: id}
  maxItems: {addresses: 2}
  required: {addresses: []}
  conditions: conditions
  badWhenTrue: [Busy]
  observedGeneration: string
  omit: [inventory]
healthy: [ready, status.size > 0]
retain: [spec.paused, {path: spec.class, unlessSet: true, when: true}]
skip: []
---
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: example.org, kind: Stack}
replicas: {total: true}
components:
  - {name: head, replicas: 2, requests: {cpu: 1}, resources: {default: {limits: {memory: 1Gi}}}}
  - {each: spec.roles.*, at: spec.cache, when: true, podTemplate: item.template, podSpec: item.pod, containers: item.main}
skip: [InterpretHealth]
---
apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: example.net/v1
  kind: Pool
  metadata: {namespace: shop, generation: 2}
  spec:
    size: 3
    agent: {resources: {requests: {cpu: 1}}}
    token.ref: {name: token}
    refs: [{kind: Disk, group: example.org, name: data}]
  status: {size: 1, conditions: [{type: Ready, status: 'True'}]}
cases:
  - name: a pool
    share: 1
    observed: {spec: {paused: true, class: fast}}
    members:
      ams: {observedGeneration: '2', size: 1, phase: Failed, message: lost, addresses: [a, b], zones: [{id: 1, ready: 1}]}
      fra: {observedGeneration: '2', size: 2, phase: Running, addresses: [c], zones: [{id: 1, ready: 2}]}
    expect:
      replicas: 3
      requests: {cpu: '1'}
      dependencies: [v1/Secret/token, example.org/v2/Disk/data]
      healthy: true
      revised: {spec: {size: 1}}
      retained: {spec: {paused: true, class: fast}}
      status: {observedGeneration: '2', size: 3, phase: Failed, message: lost, addresses: [a, b], zones: [{id: 1, ready: 3}]}
  - name: a stack
    object: {apiVersion: example.org/v1, kind: Stack, spec: {roles: {web: {}}}}
    expect:
      replicas: 4
      components: {head: {replicas: 2, requests: {cpu: '1', memory: 1Gi}}, cache: 1, web: 1}
      healthy: {refusal: does not offer}
---
apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: example.org, kind: Run}
components:
  - name: main
    podSpec: {expr: "overlaid([spec.common, spec.own], ['name'])"}
    container: main
    requests: {cpu: 2}
references:
  - {path: spec.uri, name: {expr: "value.split('/')[2]"}, kind: PersistentVolumeClaim}
  - {labelSelector: {path: spec.labels}, kind: ConfigMap}
  - {path: spec.volumes, as: Volume}
status:
  min: left
  worst: {phase: [Pending, Done]}
  silent: {phase: Pending}
  lone: true
  expr: {clusters: "members.map(m, m.cluster)"}
  conditionOrder: [Failed]
---
apiVersion: dragoman/v1alpha1
kind: ProfileTest
cases:
  - name: a run
    object:
      apiVersion: example.org/v1
      kind: Run
      spec:
        common: {nodeSelector: {pool: a}, containers: [{name: main, resources: {requests: {cpu: 1}}}]}
        own: {containers: [{name: main, resources: {requests: {memory: 1Gi}}}]}
        uri: pvc://data/v1
        labels: {app: run}
        volumes: [{secret: {secretName: token}}]
    members:
      ams: {left: 2, url: a, conditions: [{type: Failed, status: 'True'}, {type: Started, status: 'True'}]}
    expect:
      components: {main: {replicas: 1, requests: {cpu: '2', memory: 1Gi}, nodes: {nodeSelector: {pool: a}}}}
      dependencies: [v1/PersistentVolumeClaim/data, v1/ConfigMap/app=run, v1/Secret/token]
      status: {left: 2, url: a, phase: Pending, clusters: [ams], conditions: [{type: Started}, {type: Failed}]}
