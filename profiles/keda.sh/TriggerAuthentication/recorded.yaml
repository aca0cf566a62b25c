# Recorded under KEDA v2.18.1 (OpenShift's fork, f8a6f321d), and cut down to the fields that matter.
apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: keda.sh/v1alpha1
  kind: TriggerAuthentication
  metadata: {name: auth, namespace: shop, generation: 1}
  spec: {secretTargetRef: [{parameter: token, name: token, key: a}]}
cases:
  - name: its Secret follows
    expect: {dependencies: [v1/Secret/token]}
