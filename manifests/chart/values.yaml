replicaCount: 2

image:
  # Empty for an image that the nodes have already, as after `kind load docker-image`.
  registry: ""
  repository: dragoman
  # The chart's appVersion, unless one is given.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# The certificate is made by the chart and kept over upgrades, unless one of the other two ways is chosen. With
# `helm template` or Argo CD, choose one: they cannot see the cluster, and so would make a new CA at each render.
tls:
  # A Secret of your own, with tls.crt, tls.key and ca.crt.
  existingSecret: ""
  # Further DNS names and IP addresses for the certificate, such as the load balancer's.
  extraNames: []
  extraIPs: []

# cert-manager renews the certificate under a CA that stays the same, so the registration does too.
certManager:
  enabled: false
  # An issuer of your own, as {name, kind}, instead of the chart's CA. It must fill in ca.crt.
  issuerRef: {}

# With a kubeconfig for the Karmada API server, hook Jobs register after an install, an upgrade or a rollback, and
# unregister before an uninstall. Only those Jobs mount it.
registration:
  # A Secret in the release's namespace. docs/deploy.md names the Secret and the key of each of Karmada's installers.
  kubeconfigSecret: ""
  kubeconfigKey: kubeconfig
  # The name of the ResourceInterpreterWebhookConfiguration.
  name: dragoman
  # Only these kinds. Without any, all but ConfigMap, Secret and the cluster-scoped native kinds.
  kinds: []
  # Karmada's version in quotes, such as "1.19", which decides the kinds that it has its own rules for. Empty for the latest.
  karmadaVersion: ""
  # Further flags of `dragoman register`, such as --all or --skip-kinds=Job. The flags that decide answers, such as
  # --counts, are ignored here: the hooks take them from the server's settings.
  extraArgs: []
  # How long to wait for every ready pod to offer what is to be registered. Keep it below Helm's --timeout.
  wait: 4m
  # After an upgrade or a rollback, have Karmada ask again where an answer is stale and that does no harm. The kubeconfig
  # also needs the role dragoman-resync.
  resync: false
  # Install or upgrade even if that does harm. A rollback always goes on.
  force: false
  # Uninstall even if that does harm. With Helm, set it in an upgrade before the uninstall.
  forceUnregister: false
  # Let an upgrade drop kubeconfigSecret or change the name. The registration then stays, and is yours to keep or remove.
  allowOrphan: false
  resources:
    requests: {cpu: 50m, memory: 128Mi}

# Profiles by file name, each as a map or as text.
profiles: {}
# Versions for references that give only a group, as {Kind.group: version}.
apiVersions: {}
# The counts that a duplicated workload shows: sum, or per-copy for its least advanced copy, which `helm --wait` needs.
counts: sum
# Set this if karmada-scheduler runs with --enable-empty-workload-propagation. Otherwise a share of 0 is refused.
emptyWorkloadPropagation: false
# Keep every field that nobody owns in a member, such as an injected sidecar. It has no effect on Karmada 1.19 and later.
# Name the fields with the annotation dragoman/retain instead.
retainUnowned: false

logFormat: json
logRevisions: false
# Further flags of `dragoman serve`.
extraArgs: []

# Raise the memory limit if you raise the server's own limits. On a busy node a pod gets only its CPU request, and
# with this one, two replicas answer 200 callers within Karmada's timeout.
resources:
  requests: {cpu: 250m, memory: 64Mi}
  limits: {memory: 512Mi}

# Set minAvailable or maxUnavailable, and not both. With neither, maxUnavailable is 1.
podDisruptionBudget:
  enabled: true

# Without any, the replicas are spread over nodes.
topologySpreadConstraints: []
nodeSelector: {}
affinity: {}
tolerations: []
priorityClassName: ""
podAnnotations: {}
podLabels: {}

# A second Service, through which the agents of pull-mode members reach the webhook.
loadBalancer:
  enabled: false
  annotations: {}
  # The webhook asks for no credentials, so name the networks that may reach it.
  sourceRanges: []

networkPolicy:
  enabled: false
  # The peers that may call the webhook, and those that may scrape it. Empty means all.
  webhookFrom: []
  metricsFrom: []

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap with the dashboard, labelled for Grafana's sidecar.
grafanaDashboard:
  enabled: false
