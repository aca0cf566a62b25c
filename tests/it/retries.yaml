# For each rule that is written in Rust: templates, and states that a member's copy can be in. Both are merge patches over
# `object`. The states leave alone what cannot change in a member, such as a Service's address or a Job's containers.
- object: {apiVersion: v1, kind: Service, spec: {type: LoadBalancer, selector: {app: a}}}
  templates: [{spec: {type: ClusterIP}}]
  always: {metadata: {annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: a}}, spec: {clusterIP: 192.0.2.1}}
  members:
    - {spec: {selector: {rollouts-pod-template-hash: one}}}
    - {spec: {selector: {rollouts-pod-template-hash: two}}}
- object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {resources: {requests: {storage: 1Gi}}}}
  templates: [{spec: {resources: {requests: {storage: 3Gi}}}}]
  always: {spec: {volumeName: a, storageClassName: fast}}
  members:
    - {spec: {resources: {requests: {storage: 2Gi}}}}
    - {spec: {resources: {requests: {storage: 5Gi}}}}
    - {status: {capacity: {storage: 1Gi}}}
- object: {apiVersion: v1, kind: PersistentVolume, spec: {}}
  templates: [{spec: {claimRef: {name: ours}}}]
  members: [{spec: {claimRef: {name: a}}}, {spec: {claimRef: {name: b, uid: c}}}]
- object: {apiVersion: v1, kind: ServiceAccount}
  templates: [{secrets: [{name: ours}]}]
  members: [{secrets: [{name: a}]}, {secrets: [{name: b}, {name: ours}]}, {imagePullSecrets: [{name: c}]}]
- object: {apiVersion: v1, kind: Secret, metadata: {annotations: {dragoman/retain: data.added}}, data: {a: eA==}}
  members: [{data: {added: eA==}}, {data: {added: eQ==}}]
- object: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {}}
  templates: [{spec: {ingressClassName: ours}}]
  members: [{spec: {ingressClassName: a}}, {spec: {ingressClassName: b}}]
- object: {apiVersion: multicluster.x-k8s.io/v1alpha1, kind: ServiceImport, spec: {type: ClusterSetIP}}
  templates: [{spec: {ips: []}}]
  members: [{spec: {ips: [192.0.2.1]}}, {spec: {ips: [192.0.2.2, "2001:db8::2"]}}]
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, aggregationRule: {}}
  templates: [{rules: [{verbs: [list]}]}]
  members: [{rules: [{verbs: [get]}]}, {rules: [{verbs: [get]}, {verbs: [watch]}]}]
- object: {apiVersion: apiregistration.k8s.io/v1, kind: APIService, spec: {}}
  templates: [{spec: {caBundle: Cg==}}, {spec: {caBundle: b3Vycw==}}]
  members: [{spec: {caBundle: YQ==}}, {spec: {caBundle: Yg==}}]
- object: {apiVersion: v1, kind: Pod, spec: {containers: [{name: app, image: new}]}}
  templates: [{spec: {activeDeadlineSeconds: 5}}, {spec: {tolerations: [{key: ours}]}}]
  always: {spec: {nodeName: a, containers: [{name: mesh, image: one}, {name: app, image: old}]}}
  members:
    - {spec: {containers: [{name: mesh, image: two}, {name: app, image: old}]}}
    - {spec: {activeDeadlineSeconds: 9}}
    - {spec: {activeDeadlineSeconds: 8}}
    - {spec: {tolerations: [{key: a, tolerationSeconds: 1}]}}
    - {spec: {tolerations: [{key: a, tolerationSeconds: 2}]}}
    - {spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}}
- object: {apiVersion: batch/v1, kind: Job, spec: {parallelism: 8, template: {spec: {containers: [{name: app}]}}}}
  templates:
    - &queued {metadata: {labels: {kueue.x-k8s.io/queue-name: team}}}
    - {metadata: {annotations: {kueue.x-k8s.io/job-min-parallelism: "2"}}}
    - {spec: {suspend: true}}
    - {spec: {template: {spec: {nodeSelector: {arch: arm}, tolerations: [{key: ours}]}}}}
    - {spec: {template: {metadata: {labels: {tier: ours}}, spec: {affinity: {nodeAffinity: {a: 1}}}}}}
  always:
    spec:
      suspend: false
      selector: {matchLabels: {controller-uid: a}}
      template: {metadata: {labels: {controller-uid: a}}, spec: {containers: [{name: app}, {name: mesh}]}}
  members:
    - {spec: {suspend: true}}
    - {spec: {suspend: true}, status: {startTime: "2026-01-01T00:00:00Z"}}
    - {spec: {parallelism: 2}}
    - {spec: {template: {spec: {nodeSelector: {pool: spot}, tolerations: [{key: spot}]}}}}
    - {spec: {template: {metadata: {labels: {kueue.x-k8s.io/podset: main}, annotations: {a: b}}}}}
- object:
    apiVersion: ray.io/v1
    kind: RayJob
    spec: {rayClusterSpec: {headGroupSpec: {template: {spec: {containers: [{name: head}]}}}}}
  templates: [*queued, {spec: {rayClusterSpec: {headGroupSpec: {template: {spec: {nodeSelector: {arch: arm}}}}}}}]
  members:
    - {spec: {suspend: true}}
    - {spec: {suspend: false}}
    - {spec: {rayClusterSpec: {headGroupSpec: {template: {spec: {nodeSelector: {pool: spot}}}}}}}
    - {spec: {submitterPodTemplate: {metadata: {labels: {kueue.x-k8s.io/podset: a}}, spec: {containers: [{name: a}]}}}}
- object: {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1, containers: [{name: a}, {name: b}]}}
  templates:
    - {metadata: {labels: {resourcetemplate.karmada.io/retain-replicas: "true"}}}
    - {metadata: {annotations: {dragoman/retain: "spec.paused, spec.containers[name=x], spec.containers.*.env[name=E]"}}}
    - {metadata: {annotations: {dragoman/retain-unowned: "true"}}}
    - {metadata: {annotations: {dragoman/retain-managers: tuner}}}
    - {spec: {paused: false, minReadySeconds: 1}}
    - {spec: {containers: [{name: b, env: [{name: E, value: ours}]}]}}
  always:
    metadata:
      managedFields:
        - {manager: tuner, apiVersion: apps/v1, fieldsV1: {f:spec: {f:minReadySeconds: {}}}}
        - manager: karmada-agent
          apiVersion: apps/v1
          fieldsV1:
            f:spec: {f:containers: {'k:{"name":"a"}': {f:name: {}}, 'k:{"name":"b"}': {f:name: {}}}}
  members:
    - {spec: {replicas: 5}}
    - {spec: {paused: true}}
    - {spec: {minReadySeconds: 7}}
    - {spec: {containers: [{name: x}, {name: a}, {name: z}, {name: b}]}}
    - {spec: {containers: [{name: a, env: [{name: E}]}, {name: b, env: [{name: E, value: x}]}, {name: x, image: x}]}}
