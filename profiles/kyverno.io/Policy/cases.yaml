apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kyverno.io/v1
  kind: Policy
  metadata: {name: sample, namespace: shop, generation: 2}
  spec: {rules: []}
cases:
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: it is unhealthy until the webhook has its rules
    object: {status: {conditions: [{type: Ready, status: 'False', reason: Failed}]}}
    expect: {healthy: false}
  - name: it is healthy once the webhook has them
    object: {status: {conditions: [{type: Ready, status: 'True', reason: Succeeded}]}}
    expect: {healthy: true}
  - name: the old field can make it unhealthy
    object: {status: {ready: false}}
    expect: {healthy: false}
  - name: the old field still counts
    object: {status: {ready: true}}
    expect: {healthy: true}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
  - name: the old field is false while a member is silent
    members: {ams: {ready: true}, fra: null}
    expect: {status: {ready: false}}
  - name: a newer member's condition counts towards the old field
    members: {ams: {ready: true}, fra: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {status: {ready: true}}
  - name: the old field goes when no member sets it
    object: {status: {ready: true}}
    members: {ams: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {status: {ready: null}}
  - name: the ConfigMaps that its rules read follow
    object:
      spec:
        rules:
          - context: [{configMap: {name: plain}}, {configMap: {name: stated, namespace: shop}}, {variable: {value: 1}}]
            validate: {foreach: [{context: [{configMap: {name: looped, namespace: '{{request.namespace}}'}}]}]}
          - mutate: {targets: [{context: [{configMap: {name: targeted}}]}]}
          - validate: {cel: {paramKind: {apiVersion: v1, kind: ConfigMap}, paramRef: {name: limits}}}
    expect:
      dependencies:
        [v1/ConfigMap/limits, v1/ConfigMap/looped, v1/ConfigMap/plain, v1/ConfigMap/stated, v1/ConfigMap/targeted]
  - name: a computed name, another namespace and a parameter of unknown scope do not
    object:
      spec:
        rules:
          - context: [{configMap: {name: '{{request.name}}'}}, {configMap: {name: far, namespace: other}}]
          - validate: {cel: {paramKind: {apiVersion: example.org/v1, kind: Limit}, paramRef: {name: limits}}}
    expect: {dependencies: []}
  - name: signing keys follow in either form, if they are in its namespace
    object:
      spec:
        rules:
          - verifyImages:
              - attestors:
                  - entries:
                      - keys: {secret: {name: release, namespace: shop}}
                      - keys: {secret: {name: far, namespace: other}}
                      - keys: {publicKeys: 'k8s://other/far'}
                      - keys: {publicKeys: an inline key}
                attestations: [{attestors: [{entries: [{keys: {publicKeys: 'k8s://shop/scanner'}}]}]}]
    expect: {dependencies: [v1/Secret/release, v1/Secret/scanner]}
  - name: the rule counts go whole when no member reports
    object: {status: {rulecount: {generate: 0, mutate: 1, validate: 2, verifyimages: 0}}}
    members: {ams: null}
    expect: {status: {rulecount: null}}
