# The chart's defaults, as plain files. The pods wait for the Secret dragoman-tls, which docs/deploy.md makes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: dragoman-system
labels:
  - pairs: {app.kubernetes.io/name: dragoman, app.kubernetes.io/instance: dragoman}
    includeSelectors: true
resources: [namespace.yaml, deployment.yaml, service.yaml, disruption-budget.yaml]
configMapGenerator:
  # Add profiles here as `files`. The name has no hash, since they reload without a restart.
  - name: dragoman-profiles
    options: {disableNameSuffixHash: true}
