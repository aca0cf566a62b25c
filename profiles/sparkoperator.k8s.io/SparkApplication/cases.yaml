apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: sparkoperator.k8s.io/v1beta2
  kind: SparkApplication
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    type: Scala
    imagePullSecrets: [pull]
    driver: {coreRequest: 500m, memory: 512m, serviceAccount: robot}
    executor:
      {instances: 3, cores: 2, memory: 10g, gpu: {name: example.org/gpu, quantity: 1}, configMaps: [{name: settings}]}
cases:
  - name: memory includes the overhead
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: Python has more overhead, and dynamic allocation a floor
    object: {spec: {type: Python, executor: {gpu: null}, dynamicAllocation: {enabled: true, minExecutors: 5}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 5, requests: {cpu: '2', memory: 14Gi}}
  - name: what the pods need follows
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/Secret/pull, v1/ConfigMap/settings]
  - name: sparkConf sizes both roles where their fields do not
    object:
      spec:
        driver: null
        executor: null
        sparkConf:
          spark.driver.cores: '2'
          spark.kubernetes.driver.request.cores: 1500m
          spark.driver.memory: 2g
          spark.driver.memoryOverhead: '1024'
          spark.executor.instances: '12'
          spark.executor.cores: '4'
          spark.executor.memory: 20g
          spark.executor.resource.gpu.vendor: example.org
          spark.executor.resource.gpu.amount: '2'
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 1500m, memory: 3Gi}}
        executor: {replicas: 12, requests: {cpu: '4', memory: 22Gi, example.org/gpu: '2'}}
  - name: a role's fields win over sparkConf
    object:
      spec:
        driver: {memoryOverhead: 512m}
        sparkConf:
          spark.kubernetes.driver.request.cores: '9'
          spark.driver.memoryOverhead: 9g
          spark.executor.instances: '9'
          spark.executor.cores: '9'
          spark.executor.memory: 9g
          spark.executor.resource.gpu.vendor: example.org
          spark.executor.resource.gpu.amount: '9'
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 1Gi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: a CPU request in sparkConf wins over a role's cores
    object: {spec: {executor: {gpu: null}, sparkConf: {spark.kubernetes.executor.request.cores: '0.5'}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: 500m, memory: 11Gi}}
  - name: the application's overhead factor wins over its type's
    object: {spec: {type: Python, memoryOverheadFactor: '0.2', executor: {gpu: null}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 12Gi}}
  - name: the overhead factor in sparkConf wins over the application's, and a role's over both
    object:
      spec:
        memoryOverheadFactor: '0.2'
        executor: {gpu: null}
        sparkConf: {spark.kubernetes.memoryOverheadFactor: '0.5', spark.driver.memoryOverheadFactor: '3'}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 2Gi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 15Gi}}
  - name: a minimum overhead counts only where it is the larger
    object: {spec: {executor: {gpu: null},
       sparkConf: {spark.driver.minMemoryOverhead: 512m, spark.executor.minMemoryOverhead: 512m}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 1Gi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 11Gi}}
  - name: only executors add off-heap and PySpark memory
    object:
      spec:
        type: Python
        executor: {gpu: null}
        sparkConf:
          {spark.memory.offHeap.enabled: 'True', spark.memory.offHeap.size: 2g, spark.executor.pyspark.memory: '1024'}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 17Gi}}
  - name: off-heap memory must be enabled, and PySpark memory needs Python
    object:
      {spec: {executor: {gpu: null}, sparkConf: {spark.memory.offHeap.size: 2g, spark.executor.pyspark.memory: 1g}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 11Gi}}
  - name: an off-heap size without a unit is in bytes
    object: {spec: {executor: {gpu: null},
       sparkConf: {spark.memory.offHeap.enabled: 'true', spark.memory.offHeap.size: '1073741824'}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 12Gi}}
  - name: sparkConf can turn on dynamic allocation, and fields that are not enabled do not count
    object:
      spec:
        dynamicAllocation: {enabled: false, minExecutors: 9}
        sparkConf: {spark.dynamicAllocation.enabled: 'true', spark.dynamicAllocation.initialExecutors: '6'}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 6, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: enabled dynamic allocation wins over sparkConf field by field
    object:
      spec:
        dynamicAllocation: {enabled: true, initialExecutors: 4}
        sparkConf: {spark.dynamicAllocation.initialExecutors: '9', spark.dynamicAllocation.minExecutors: '5'}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 5, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: without dynamic allocation its minimum does not count
    object: {spec: {sparkConf: {spark.dynamicAllocation.minExecutors: '5'}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 3, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: volumes of every type, a role's template and an account in sparkConf give references
    object:
      spec:
        volumes:
          - {name: login, projected: {sources: [{secret: {name: ticket}}, {configMap: {name: realm}}]}}
          - {name: data, persistentVolumeClaim: {claimName: data}}
        driver: {template: {spec: {serviceAccountName: replaced, volumes: [{name: tls, secret: {secretName: tls}}]}}}
        executor: {initContainers: [{envFrom: [{secretRef: {name: setup}}]}]}
        sparkConf: {spark.kubernetes.authenticate.executor.serviceAccountName: worker}
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/ServiceAccount/worker, v1/Secret/pull, v1/Secret/ticket, v1/Secret/tls,
                     v1/Secret/setup, v1/ConfigMap/settings, v1/ConfigMap/realm, v1/PersistentVolumeClaim/data]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: it is unhealthy while its driver is pending
    object: {status: {applicationState: {state: SUBMITTED}}}
    expect: {healthy: false}
  - name: a failed submission is unhealthy
    object: {status: {applicationState: {state: SUBMISSION_FAILED}}}
    expect: {healthy: false}
  - name: a running one is healthy
    object: {status: {applicationState: {state: RUNNING}}}
    expect: {healthy: true}
  - name: an update stops it, so it is unhealthy until it runs again
    object: {status: {applicationState: {state: PENDING_RERUN}}}
    expect: {healthy: false}
  - name: one whose driver is lost is unhealthy
    object: {status: {applicationState: {state: UNKNOWN}}}
    expect: {healthy: false}
  - name: a suspended one is healthy without a status
    object: {spec: {suspend: true}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {suspend: true}
      status: {applicationState: {state: SUSPENDED}}
    expect: {healthy: true}
  - name: a resumed one is unhealthy until it runs
    object: {status: {applicationState: {state: RESUMING}}}
    expect: {healthy: false}
  - name: a failing one is unhealthy
    object: {status: {applicationState: {state: FAILING}}}
    expect: {healthy: false}
  - name: a failed one is unhealthy
    object: {status: {applicationState: {state: FAILED}}}
    expect: {healthy: false}
  - name: a completed one is healthy
    object: {status: {applicationState: {state: COMPLETED}}}
    expect: {healthy: true}
  - name: it has not ended while a member runs
    members:
      ams: {applicationState: {state: COMPLETED}, terminationTime: '2026-05-01T10:00:00Z'}
      fra: {applicationState: {state: RUNNING}}
    expect:
      status: {applicationState: {state: RUNNING}, terminationTime: null, driverInfo: {}}
  - name: 40 executors can be asked for by its field
    object:
      spec: {executor: {instances: 40}}
    expect: &forty
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 40, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: 40 executors can be asked for by sparkConf
    object:
      spec: {executor: {instances: null}, sparkConf: {spark.executor.instances: ' 40'}}
    expect: *forty
  - name: 40 executors can be asked for by an initial count
    object:
      spec: {dynamicAllocation: {enabled: true, initialExecutors: 40, minExecutors: 2}}
    expect: *forty
  - name: 40 executors can be asked for by a minimum
    object:
      spec: {executor: {instances: null}, dynamicAllocation: {enabled: true, minExecutors: 40}}
    expect: *forty
  - name: 40 executors can be asked for by instances above a minimum
    object:
      spec: {executor: {instances: 40}, dynamicAllocation: {enabled: true, minExecutors: 2}}
    expect: *forty
  - name: 40 executors can be asked for by a minimum in sparkConf
    object:
      spec: {sparkConf: {spark.dynamicAllocation.enabled: 'TRUE', spark.dynamicAllocation.minExecutors: '40'}}
    expect: *forty
  - name: 40 executors can be asked for by sparkConf, where a field enables it
    object:
      spec: {dynamicAllocation: {enabled: true}, sparkConf: {spark.dynamicAllocation.initialExecutors: '40'}}
    expect: *forty
  - name: a maximum asks for nothing at the start
    object: {spec: {executor: {instances: null}, dynamicAllocation: {enabled: true, maxExecutors: 40}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi}}
        executor: {replicas: 1, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
  - name: Spark's container in a template counts once, by its name or as the first
    object:
      spec:
        driver: {template: {spec: {containers: [{name: any, resources: {requests: {cpu: 9, ephemeral-storage: 1Gi}}}]}}}
        executor:
          gpu: null
          template:
            spec:
              containers:
                - {name: logs, resources: {requests: {cpu: 1}}}
                - {name: spark-kubernetes-executor, resources: {requests: {cpu: 9, memory: 9Gi}}}
    expect:
      components:
        driver: {replicas: 1, requests: {cpu: 500m, memory: 896Mi, ephemeral-storage: 1Gi}}
        executor: {replicas: 3, requests: {cpu: '3', memory: 11Gi}}
  - name: a role's selector wins over the application's, and tolerations add up
    object:
      spec:
        nodeSelector: {pool: all, zone: a}
        sparkConf: {spark.kubernetes.node.selector.zone: b, spark.kubernetes.driver.node.selector.pool: calm}
        driver: {tolerations: [{key: b}], template: {spec: {nodeSelector: {disk: ssd}, tolerations: [{key: a}]}}}
    expect:
      components:
        executor: {replicas: 3, requests: {cpu: '2', memory: 11Gi, example.org/gpu: '1'}}
        driver:
          replicas: 1
          requests: {cpu: 500m, memory: 896Mi}
          nodes: {nodeSelector: {pool: calm, zone: a, disk: ssd}, tolerations: [{key: a}, {key: b}]}
  - name: what sparkConf names follows, but not the claims that Spark makes
    object:
      spec:
        imagePullSecrets: null
        sparkConf:
          spark.kubernetes.container.image.pullSecrets: near, far
          spark.kubernetes.driver.secrets.keys.v2: /keys
          spark.kubernetes.executor.secretKeyRef.PASSWORD: login:password
          spark.kubernetes.kerberos.krb5.configMapName: realm
          spark.kubernetes.driver.volumes.persistentVolumeClaim.a.options.claimName: data
          spark.kubernetes.driver.volumes.persistentVolumeClaim.b.options.claimName: made
          spark.kubernetes.driver.volumes.persistentVolumeClaim.b.options.storageClass: fast
          spark.kubernetes.driver.volumes.persistentVolumeClaim.b.options.sizeLimit: 1Gi
          spark.kubernetes.executor.volumes.persistentVolumeClaim.c.options.claimName: OnDemand
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/ConfigMap/settings, v1/ConfigMap/realm, v1/Secret/near, v1/Secret/far,
                     v1/Secret/keys.v2, v1/Secret/login, v1/PersistentVolumeClaim/data]
  - name: it does not run while a member is silent
    object: {status: {applicationState: {state: RUNNING}}}
    members: {ams: {applicationState: {state: RUNNING}}, fra: null}
    expect: {status: {applicationState: {state: ''}, driverInfo: {}}}
  - name: it does not run while a member's driver is pending
    members: {ams: {applicationState: {state: RUNNING}}, fra: {applicationState: {state: SUBMITTED}}}
    expect: {status: {applicationState: {state: SUBMITTED}}}
  - name: one member's failure shows with its message
    members: {ams: null, fra: {applicationState: {state: FAILED, errorMessage: lost}}}
    expect: {status: {applicationState: {state: FAILED, errorMessage: lost}}}

  - name: one that Kueue has admitted stays on the nodes of its flavor
    object: &queued {metadata: {labels: {kueue.x-k8s.io/queue-name: team}}, spec: {nodeSelector: {arch: arm}}}
    observed: &admitted
      spec: {suspend: false, nodeSelector: null, executor: {nodeSelector: {arch: arm, pool: spot}}}
    expect: {retained: *admitted}
  - name: one that waits for quota takes the template's nodes
    object: *queued
    observed: {spec: {suspend: true, nodeSelector: {arch: amd}}}
    expect: {retained: {spec: {suspend: true}}}
