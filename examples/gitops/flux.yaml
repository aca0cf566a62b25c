# Dragoman under Flux, beside a Karmada that its own chart installed. docs/gitops.md explains it.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: dragoman
  namespace: karmada-system
spec:
  interval: 10m
  url: https://git.example.org/platform/dragoman.git
  ref:
    branch: main
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: dragoman
  namespace: karmada-system
spec:
  interval: 10m
  # Longer than registration.wait, so that a hook gives its reason before Flux gives up on it.
  timeout: 10m
  chart:
    spec:
      chart: manifests/chart
      sourceRef:
        kind: GitRepository
        name: dragoman
  upgrade:
    # Go back after a failed upgrade. The strategy `uninstall` would take the registration away.
    remediation:
      strategy: rollback
      remediateLastFailure: true
  values:
    image:
      registry: registry.example.org
    registration:
      kubeconfigSecret: karmada-kubeconfig
      kinds: [StatefulSet]
