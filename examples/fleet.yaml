# What kubectl prints of a small fleet, cut down to the fields that `dragoman diff` reads.
# Karmada cannot count a Rollout, so each member runs it whole. A claim follows it because a script once named that.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web, namespace: shop}
spec: {replicas: 6}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web-rollout, namespace: shop, labels: {resourcebinding.karmada.io/permanent-id: web}}
spec:
  resource: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, namespace: shop, name: web}
  propagateDeps: true
  placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}
  clusters: [{name: ams}, {name: fra}]
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: uploads-persistentvolumeclaim, namespace: shop}
spec:
  resource: {apiVersion: v1, kind: PersistentVolumeClaim, namespace: shop, name: uploads}
  requiredBy: [{name: web-rollout, clusters: [{name: ams}, {name: fra}]}]
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata: {name: web, namespace: karmada-es-ams, labels: {resourcebinding.karmada.io/permanent-id: web}}
spec: {workload: {manifests: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, spec: {replicas: 6}}]}}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata: {name: web, namespace: karmada-es-fra, labels: {resourcebinding.karmada.io/permanent-id: web}}
spec: {workload: {manifests: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, spec: {replicas: 6}}]}}
