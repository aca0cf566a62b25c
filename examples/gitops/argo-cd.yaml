# Dragoman under Argo CD, beside a Karmada that its own chart installed. docs/gitops.md explains it.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: dragoman
  namespace: argocd
  # Add this only on Argo CD 3.3 or later. An earlier one would delete the pods and leave them registered.
  # finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source:
    repoURL: https://git.example.org/platform/dragoman.git
    targetRevision: main
    path: manifests/chart
    helm:
      valuesObject:
        image:
          registry: registry.example.org
        # Without this or tls.existingSecret, each render would make a new CA.
        certManager:
          enabled: true
        registration:
          kubeconfigSecret: karmada-kubeconfig
          kinds: [StatefulSet]
  # The host cluster, and not Karmada's API server.
  destination:
    server: https://kubernetes.default.svc
    namespace: karmada-system
  syncPolicy:
    automated:
      prune: true
