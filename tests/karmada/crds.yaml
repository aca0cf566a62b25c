# A Pool is a workload that Karmada cannot count or divide. Its profile is in profiles/.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.test.example.org}
spec:
  group: test.example.org
  names: {kind: Pool, plural: pools}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
                zone: {type: string}
                report: {type: string}
                suspend: {type: boolean}
                template: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                ready: {type: integer}
---
# A Report has no profile, so nothing interprets it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: reports.test.example.org}
spec:
  group: test.example.org
  names: {kind: Report, plural: reports}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
