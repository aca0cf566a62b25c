apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: argoproj.io/v1alpha1
  kind: Workflow
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    volumeClaimTemplates: [{metadata: {name: work}}]
    volumes: [{name: keys, secret: {secretName: keys}}]
    templates:
      - container: {envFrom: [{configMapRef: {name: settings}}]}
      - steps: [[{templateRef: {name: shared}}, {templateRef: {name: global, clusterScope: true}}]]
cases:
  - name: volumes, steps and templates give dependencies, and claim templates none
    expect:
      dependencies: [v1/Secret/keys, v1/ConfigMap/settings, argoproj.io/v1alpha1/WorkflowTemplate/shared]
  - name: an unset parallelism stays unset
    share: 1
    expect: {replicas: 1, revised: {}}
  - name: a set one is divided
    object: {spec: {parallelism: 6}}
    share: 2
    expect: {replicas: 6, revised: {spec: {parallelism: 2}}}
  - name: the member keeps its status
    observed: {status: {phase: Running}}
    expect: {retained: {status: {phase: Running}}}
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: one that waits for a lock or a claim is unhealthy
    object: {status: {phase: Pending}}
    expect: {healthy: false}
  - name: so is one whose first pod is pending
    object:
      status:
        phase: Running
        progress: 0/1
        nodes: {a: {type: Steps, phase: Running}, b: {type: Pod, phase: Pending}}
    expect: {healthy: false}
  - name: one whose pod runs is healthy
    object: {status: {phase: Running, progress: 0/1, conditions: [{type: PodRunning, status: 'True'}]}}
    expect: {healthy: true}
  - name: it stays healthy between steps
    object: {status: {phase: Running, progress: 10/11, conditions: [{type: PodRunning, status: 'False'}]}}
    expect: {healthy: true}
  - name: and while it waits to retry
    object:
      status:
        phase: Running
        progress: 0/1
        nodes: {a: {type: Retry, phase: Running}, b: {type: Pod, phase: Failed}}
    expect: {healthy: true}
  - name: a first step that waits for approval is healthy
    object: {status: {phase: Running, progress: 0/1, nodes: {a: {type: Suspend, phase: Running}}}}
    expect: {healthy: true}
  - name: one that succeeded is healthy
    object: {status: {phase: Succeeded}}
    expect: {healthy: true}
  - name: a failed one is unhealthy
    object: {status: {phase: Failed, progress: 1/2}}
    expect: {healthy: false}
  - name: so is one that met an error
    object: {status: {phase: Error}}
    expect: {healthy: false}
  - name: a suspended one is held, without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: and with one
    object: {spec: {suspend: true}, status: {phase: Running, progress: 0/0}}
    expect: {healthy: true}
  - name: one that was shut down is held
    object: {spec: {shutdown: Terminate}, status: {phase: Failed}}
    expect: {healthy: true}
  - name: a parallelism of 0 holds it
    object: {spec: {parallelism: 0}}
    expect: {healthy: true}
  - name: every container of a step gives dependencies, in defaults and inline templates too
    object:
      spec:
        volumes: null
        templateDefaults: {script: {envFrom: [{secretRef: {name: common}}]}}
        templates:
          - sidecars: [{envFrom: [{secretRef: {name: side}}]}]
            initContainers: [{envFrom: [{secretRef: {name: init}}]}]
            containerSet: {containers: [{envFrom: [{secretRef: {name: set}}]}]}
            volumes: [{name: all, projected: {sources: [{configMap: {name: part}}]}}]
          - dag: {tasks: [{inline: {serviceAccountName: robot, container: {envFrom: [{secretRef: {name: inline}}]}}}]}
    expect:
      dependencies: [v1/Secret/common, v1/Secret/side, v1/Secret/init, v1/Secret/set, v1/ConfigMap/part,
        v1/ServiceAccount/robot, v1/Secret/inline]
  - name: the credentials of artifacts follow, wherever those are
    object:
      spec:
        volumes: null
        arguments: {artifacts: [{git: {repo: r, sshPrivateKeySecret: {name: git}}}, {raw: {data: text}}]}
        templates:
          - archiveLocation: {s3: {encryptionOptions: {serverSideCustomerKeySecret: {name: cipher}}}}
            outputs: {artifacts: [{gcs: {serviceAccountKeySecret: {name: gcs}}, artifactGC: {serviceAccountName: gc}}]}
            inputs: {artifacts: [{hdfs: {krbKeytabSecret: {name: keytab}, krbConfigConfigMap: {name: realm}}}]}
          - steps: [[{arguments: {artifacts: [{http: {auth: {basicAuth: {passwordSecret: {name: web}}}}}]}}]]
    expect:
      dependencies: [v1/Secret/git, v1/Secret/cipher, v1/Secret/gcs, v1/ServiceAccount/gc, v1/Secret/keytab,
        v1/ConfigMap/realm, v1/Secret/web]
  - name: parameters, hooks and semaphores give dependencies, but not a cache or another namespace's semaphore
    object:
      spec:
        volumes: null
        artifactRepositoryRef: {key: cold}
        arguments: {parameters: [{valueFrom: {configMapKeyRef: {name: inputs}}}]}
        hooks: {exit: {templateRef: {name: notify}}}
        synchronization:
          semaphores: [{configMapKeyRef: {name: slots}}, {configMapKeyRef: {name: theirs}, namespace: bank}]
        templates: [{memoize: {cache: {configMap: {name: cache}}}}]
    expect:
      dependencies: [v1/ConfigMap/artifact-repositories, v1/ConfigMap/inputs, v1/ConfigMap/slots,
        argoproj.io/v1alpha1/WorkflowTemplate/notify]
  - name: a claim follows even if a claim template has its name
    object:
      spec:
        volumes: [{name: old, persistentVolumeClaim: {claimName: work}}]
        artifactRepositoryRef: {configMap: stores}
        templates: null
    expect: {dependencies: [v1/PersistentVolumeClaim/work, v1/ConfigMap/stores]}
  - name: a stop or a suspension that was made in the member stays
    observed: {spec: {shutdown: Stop, suspend: true}}
    expect: {retained: {spec: {shutdown: Stop, suspend: true}}}
  - name: the template can resume it, and turn a stop into a termination
    object: {spec: {shutdown: Terminate, suspend: false}}
    observed: {spec: {shutdown: Stop, suspend: true}}
    expect: {retained: {}}
  - name: a suspension that came from the template is lifted with it
    observed:
      metadata:
        managedFields:
          - manager: karmada-controller-manager
            operation: Update
            apiVersion: argoproj.io/v1alpha1
            fieldsV1: {f:spec: {f:suspend: {}}}
      spec: {suspend: true}
    expect: {retained: {}}
  - name: a default time to live stays beside one that the template states
    object: {spec: {ttlStrategy: {secondsAfterFailure: 5}}}
    observed: {spec: {ttlStrategy: {secondsAfterCompletion: 60}}}
    expect: {retained: {spec: {ttlStrategy: {secondsAfterCompletion: 60}}}}
  - name: the controller's default time to live stays
    observed: {spec: {ttlStrategy: {secondsAfterCompletion: 60}}}
    expect: {retained: {spec: {ttlStrategy: {secondsAfterCompletion: 60}}}}
