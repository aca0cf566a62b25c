apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: renderers.media.example.org}
spec:
  group: media.example.org
  names: {kind: Renderer, plural: renderers}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer, default: 1}
                paused: {type: boolean}
                auth:
                  type: object
                  properties:
                    tokenSecretRef: {type: object, properties: {name: {type: string}}}
                runtime:
                  type: object
                  properties:
                    pods:
                      type: object
                      properties:
                        spec:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            containers: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            status:
              type: object
              properties:
                size: {type: integer}
                readyReplicas: {type: integer}
                selector: {type: string}
                observedGeneration: {type: integer}
                conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
