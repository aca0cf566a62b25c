apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: monitoring.coreos.com, kind: Prometheus, versions: [v1]}

# This follows operator.go, common.go and server/statefulset.go in pkg/prometheus of the operator 0.93.
# Every shard has all the replicas, and each replica scrapes the same targets, so it cannot be divided.
replicas:
  expr: "math.greatest(1, spec.?shards.orValue(1)) * (spec.?replicas.orValue(1) < 0 ? 1 : spec.?replicas.orValue(1))"
  staysAtZero: true
# The spec's containers are laid over the operator's own, whose reloader has these requests in a default install.
variables:
  - {name: reloader, expression: "{'requests': {'cpu': '10m', 'memory': '50Mi'}}"}
podSpec:
  expr: >-
    overlaid([
      {'containers': [{'name': 'prometheus', ?'resources': spec.?resources},
                      {'name': 'config-reloader', 'resources': variables.reloader},
                      {'name': 'thanos-sidecar', ?'resources': spec.?thanos.?resources}],
       'initContainers': [{'name': 'init-config-reloader', 'resources': variables.reloader}]},
      {?'containers': spec.?containers, ?'initContainers': spec.?initContainers, ?'nodeSelector': spec.?nodeSelector,
       ?'tolerations': spec.?tolerations, ?'affinity': spec.?affinity, ?'priorityClassName': spec.?priorityClassName}],
      ['name'])

references:
  - {as: PodSpec, path: spec}
  - kind: Secret
    path:
      - spec.secrets.*
      - spec.additional{ScrapeConfigs,AlertManagerConfigs,AlertRelabelConfigs}.name
      - spec.thanos.{objectStorageConfig,tracingConfig}.name
      - spec.{alerting.alertmanagers.*,apiserverConfig,remoteRead.*,remoteWrite.*}.basicAuth.{username,password}.name
      - spec.{alerting.alertmanagers.*,apiserverConfig,remoteRead.*,remoteWrite.*}.authorization.credentials.name
      - spec.scrapeClasses.*.authorization.credentials.name
      - spec.{alerting.alertmanagers.*,apiserverConfig,remoteRead.*,remoteWrite.*}.proxyConnectHeader.*.*.name
      - spec.{alerting.alertmanagers.*,remoteWrite.*}.sigv4.{accessKey,secretKey}.name
      - spec.{remoteRead,remoteWrite}.*.oauth2.{clientId.secret,clientSecret,proxyConnectHeader.*.*}.name
      - spec.remoteWrite.*.azureAd.oauth.clientSecret.name
  - {kind: ConfigMap, path: [spec.configMaps.*, "spec.{remoteRead,remoteWrite}.*.oauth2.clientId.configMap.name"]}
  - kind: Secret
    path: &tls
      - spec.{alerting.alertmanagers.*,apiserverConfig,scrapeClasses.*,tracingConfig,web}.tlsConfig
      - spec.{remoteRead,remoteWrite}.*.{tlsConfig,oauth2.tlsConfig}
      - spec.thanos.grpcServerTlsConfig
    name:
      expr: "[?value.?keySecret.?name, ?value.?cert.?secret.?name, ?value.?ca.?secret.?name, ?value.?client_ca.?secret.?name]"
  - kind: ConfigMap
    path: *tls
    name: {expr: "[?value.?cert.?configMap.?name, ?value.?ca.?configMap.?name, ?value.?client_ca.?configMap.?name]"}

status:
  count: ["{,shardStatuses.*.}{replicas,availableReplicas,unavailableReplicas,updatedReplicas}"]
  keys: {shardStatuses: shardID}
  same: [paused, selector, shards]
  # Its conditions carry the generation.
  observedGeneration: false

# The operator would start no pod for a paused one in another cluster.
held: spec.paused || replicas == 0
# It is Degraded while each shard has a ready pod, but not all of them.
healthy: status.condition('Available') in ['True', 'Degraded']
