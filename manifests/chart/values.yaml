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

# The certificate is made by the chart and kept over upgrades, unless one of the other two ways is chosen.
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
  # A Secret in the release's namespace. Karmada's chart makes karmada-kubeconfig, with the key kubeconfig. Its
  # operator makes NAME-admin-config, with the key karmada.config.
  kubeconfigSecret: ""
  kubeconfigKey: kubeconfig
  # The name of the ResourceInterpreterWebhookConfiguration.
  name: dragoman
  # Only these kinds. Without any, all but ConfigMap, Secret and the cluster-scoped native kinds.
  kinds: []
  # Further flags of `dragoman register`, such as --all or --skip-kinds=Job.
  extraArgs: []
  # How long to wait for every ready pod to offer what is to be registered. Keep it below Helm's --timeout.
  wait: 4m
  # Register even if that does harm, or unregister even if a workload would grow.
  force: false
  forceUnregister: false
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
