apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: monitoring.coreos.com/v1
  kind: Prometheus
  metadata: {name: main, namespace: shop, generation: 2}
  spec: {replicas: 2, resources: {requests: {cpu: 1, memory: 1Gi}}}
cases:
  - name: each shard has the replicas, and each pod has the reloader
    object: {spec: {shards: 3}}
    expect: {replicas: 6, requests: {cpu: 1010m, memory: 1074Mi}}
  - name: no shards are one shard
    object: {spec: {shards: 0}}
    expect: {replicas: 2}
  - name: a container of the spec overrides a default request, and leaves the other
    object: {spec: {containers: [{name: config-reloader, resources: {requests: {cpu: 100m}}}]}}
    expect: {requests: {cpu: 1100m, memory: 1074Mi}}
  - name: a sidecar of another name adds up, and so does Thanos
    object:
      spec: {containers: [{name: proxy, resources: {requests: {cpu: 90m}}}], thanos: {resources: {requests: {cpu: 1}}}}
    expect: {requests: {cpu: 2100m, memory: 1074Mi}}
  - name: at 0 it needs nothing, so it stays in its members, and is held
    object: {spec: {replicas: 0}}
    expect: {replicas: 0, requests: {}, healthy: true}
  - name: its credentials and mounts follow
    object:
      spec:
        serviceAccountName: scraper
        secrets: [mounted]
        configMaps: [rules]
        remoteWrite:
          - basicAuth: {password: {name: login, key: p}}
            tlsConfig: {ca: {configMap: {name: ca, key: c}}, keySecret: {name: key, key: k}}
    expect:
      dependencies: [v1/ServiceAccount/scraper, v1/Secret/mounted, v1/ConfigMap/rules, v1/Secret/login, v1/ConfigMap/ca,
        v1/Secret/key]
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: and while no pod is ready
    object: {status: &down {conditions: [{type: Available, status: 'False', observedGeneration: 2}]}}
    expect: {healthy: false}
  - name: it is healthy while one replica serves
    object: {status: &degraded {conditions: [{type: Available, status: Degraded, observedGeneration: 2}]}}
    expect: {healthy: true}
  - name: one member's Degraded shows, even beside a silent one
    members: {ams: {conditions: [{type: Available, status: 'True'}]}, fra: *degraded, lon: null}
    expect: {status: {conditions: [{type: Available, status: Degraded, message: fra}]}}
  - name: but False is worse
    members: {ams: *degraded, fra: *down}
    expect: {status: {conditions: [{type: Available, status: 'False'}]}}
  - name: the pods add up, shard by shard
    members: {ams: &pods {replicas: 2, shards: 1, shardStatuses: [{shardID: '0', replicas: 2}]}, fra: *pods}
    expect: {status: {replicas: 4, shards: 1, shardStatuses: [{shardID: '0', replicas: 4}]}}
