apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: operator.karmada.io/v1alpha1
  kind: Karmada
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {}
cases:
  - name: an empty spec is eight components
    expect:
      components: &eight
        etcd: 1
        karmadaAPIServer: 1
        karmadaAggregatedAPIServer: 1
        kubeControllerManager: 1
        karmadaControllerManager: 1
        karmadaScheduler: 1
        karmadaWebhook: 1
        karmadaMetricsAdapter: {replicas: 2, requests: {cpu: 100m}}
  - name: empty resources leave the operator's own request
    object: {spec: {components: {karmadaMetricsAdapter: {resources: {}}}}}
    expect: {components: *eight}
  - name: a host cluster whose Secret has no name is the member itself
    object: {spec: {hostCluster: {secretRef: {name: ''}}}}
    expect: {components: *eight, dependencies: []}
  - name: parts can be added, sized and left out
    object:
      spec:
        components:
          etcd: {external: {}}
          karmadaAPIServer:
            replicas: 3
            resources: {requests: {cpu: 1}}
            sidecarContainers: [{resources: {limits: {cpu: 100m}}}]
          karmadaMetricsAdapter: {resources: {requests: {memory: 1Gi}}}
          karmadaSearch: {}
    expect:
      components:
        karmadaAPIServer: {replicas: 3, requests: {cpu: 1100m}}
        karmadaAggregatedAPIServer: 1
        kubeControllerManager: 1
        karmadaControllerManager: 1
        karmadaScheduler: 1
        karmadaWebhook: 1
        karmadaMetricsAdapter: {replicas: 2, requests: {memory: 1Gi}}
        karmadaSearch: {replicas: 1, requests: {cpu: 100m}}
  - name: in a host cluster of its own it takes nothing from the member
    object: {spec: {hostCluster: {secretRef: {namespace: shop, name: host}}}}
    expect: {components: {}, dependencies: [v1/Secret/host]}
  - name: an external etcd's certificate follows, whatever namespace it states
    object: {spec: {components: {etcd: {external: {secretRef: {namespace: other, name: cert}}}}}}
    expect:
      dependencies: [v1/Secret/cert]
  - name: whatever the API server's volumes and sidecars read follows
    object:
      spec:
        components: &extras
          karmadaAPIServer:
            extraVolumes:
              - {name: a, configMap: {name: audit}}
              - {name: b, projected: {sources: [{secret: {name: oidc}}]}}
              - {name: c, persistentVolumeClaim: {claimName: logs}}
            sidecarContainers: [{name: kms, envFrom: [{secretRef: {name: vault}}]}]
    expect: {dependencies: [v1/ConfigMap/audit, v1/PersistentVolumeClaim/logs, v1/Secret/oidc, v1/Secret/vault]}
  - name: none of that follows when the pods run in another cluster
    object: {spec: {components: *extras, hostCluster: {secretRef: {namespace: shop, name: host}}}}
    expect: {dependencies: [v1/Secret/host]}
  - name: etcd's default volume is kept where the template names none
    object: {spec: {components: {etcd: {local: {volumeData: {}}}}}}
    observed: &scratch {spec: {components: {etcd: {local: {volumeData: {emptyDir: {}}}}}}}
    expect: {retained: *scratch}
  - name: it gives way to the template's own volume
    object: {spec: {components: {etcd: {local: {volumeData: {hostPath: {path: /data}}}}}}}
    observed: *scratch
    expect: {retained: {}}
  - name: one member's failed install shows
    members:
      ams: {conditions: [{type: Ready, status: 'True', reason: Completed}]}
      fra: {conditions: [{type: Ready, status: 'False', reason: Failed}]}
    expect: {status: {conditions: [{type: Ready, status: 'False', reason: Failed, message: fra}]}}
  - name: defaults are kept, but a removed part does not come back
    observed: {spec: {components: {karmadaScheduler: {replicas: 1}, karmadaSearch: {replicas: 1}}}}
    expect: {retained: {spec: {components: {karmadaScheduler: {replicas: 1}}}}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: a first install is unhealthy
    object: {status: {conditions: [{type: Ready, status: 'False', reason: Progressing}]}}
    expect: {healthy: false}
  - name: an installed control plane is healthy
    object:
      status:
        secretRef: {namespace: shop, name: sample-admin-config}
        conditions: [{type: Ready, status: 'True', reason: Completed}]
    expect: {healthy: true}
  - name: it is healthy while the install runs again
    object:
      status:
        secretRef: {namespace: shop, name: sample-admin-config}
        conditions: [{type: Ready, status: 'False', reason: Progressing}]
    expect: {healthy: true}
  - name: a failed update is unhealthy
    object:
      status:
        secretRef: {namespace: shop, name: sample-admin-config}
        conditions: [{type: Ready, status: 'False', reason: Failed}]
    expect: {healthy: false}
  - name: an invalid spec is unhealthy
    object:
      status:
        secretRef: {namespace: shop, name: sample-admin-config}
        conditions: [{type: Ready, status: 'False', reason: ValidationError}]
    expect: {healthy: false}
  - name: it is healthy when created suspended
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: it is healthy when suspended after a failure
    object: {spec: {suspend: true}, status: {conditions: [{type: Ready, status: 'False', reason: Failed}]}}
    expect: {healthy: true}
