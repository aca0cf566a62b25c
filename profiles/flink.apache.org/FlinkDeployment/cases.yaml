apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: flink.apache.org/v1beta1
  kind: FlinkDeployment
  metadata: {name: sample, namespace: shop, generation: 2}
  spec:
    serviceAccount: robot
    flinkConfiguration: {taskmanager.numberOfTaskSlots: '2'}
    job: {parallelism: 5}
    jobManager: {resource: {cpu: 0.5, memory: 1024m}}
    taskManager: {resource: {cpu: 2, memory: 2g}}
cases:
  - name: sizes are in Flink's units, and task managers follow from the slots
    expect:
      components:
        jobmanager: {replicas: 1, requests: {cpu: 500m, memory: 1Gi}}
        taskmanager: {replicas: 3, requests: {cpu: '2', memory: 2Gi}}
  - name: as one workload it is all its pods, at the larger size
    expect: {replicas: 4, requests: {cpu: '2', memory: 2Gi}}
  - name: a task manager has one slot by default
    object: {spec: {flinkConfiguration: null}}
    expect: {replicas: 6}
  - name: its account follows
    expect:
      dependencies: [v1/ServiceAccount/robot]
  - name: without a status it is unhealthy
    expect: {healthy: false}
  - name: an empty object is unhealthy, and no error
    object: {spec: null, status: {}}
    expect: {healthy: false}
  - name: a job that waits for resources is unhealthy
    object: {status: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: READY, jobStatus: {state: CREATED}}}
    expect: {healthy: false}
  - name: one that cannot pull its image is unhealthy, so that the old copy stays
    object: {status: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: ERROR, jobStatus: {state: RECONCILING},
       error: ErrImagePull}}
    expect: {healthy: false}
  - name: a running job is healthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}}
    expect: {healthy: true}
  - name: a job that runs after a rollback is healthy
    object: {status: {lifecycleState: ROLLED_BACK, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}}
    expect: {healthy: true}
  - name: an upgrade is unhealthy once it has ended the old job
    object: {status: {lifecycleState: UPGRADING, jobManagerDeploymentStatus: MISSING, jobStatus: {state: FINISHED}}}
    expect: {healthy: false}
  - name: a restarting job is unhealthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RESTARTING}}}
    expect: {healthy: false}
  - name: a suspended one is healthy without a status
    object: {spec: {job: {state: suspended}}}
    expect: {healthy: true}
  - name: a suspended one is healthy with a status
    object:
      spec: {job: {state: suspended}}
      status: {lifecycleState: SUSPENDED, jobManagerDeploymentStatus: MISSING, jobStatus: {state: RECONCILING},
         observedGeneration: 1}
    expect: {healthy: true}
  - name: a resumed one is unhealthy until it runs
    object:
      spec: {job: {state: running}}
      status: {lifecycleState: SUSPENDED, jobManagerDeploymentStatus: MISSING, jobStatus: {state: FINISHED}}
    expect: {healthy: false}
  - name: a failed job is unhealthy
    object: {status: {lifecycleState: FAILED, jobManagerDeploymentStatus: READY, jobStatus: {state: FAILED}}}
    expect: {healthy: false}
  - name: a finished job is healthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: FINISHED}}}
    expect: {healthy: true}
  - name: a job that its user cancelled is healthy
    object: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: CANCELED}}}
    expect: {healthy: true}
  - name: a session cluster is unhealthy until its JobManager answers
    object:
      spec: {job: null}
      status: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: READY}
    expect: {healthy: false}
  - name: a session cluster that has recovered is healthy
    object:
      spec: {job: null}
      status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RECONCILING}}
    expect: {healthy: true}
  - name: a session cluster without its JobManager is unhealthy
    object:
      spec: {job: null}
      status: {lifecycleState: STABLE, jobManagerDeploymentStatus: DEPLOYING}
    expect: {healthy: false}
  - name: the generation is the template's
    members:
      ams: {observedGeneration: 2, lifecycleState: STABLE}
      fra: {observedGeneration: 2, lifecycleState: FAILED, error: lost}
    expect:
      status: {observedGeneration: 2, lifecycleState: FAILED, error: lost}
  - name: a role's template is merged over the common one, and Flink's container counts once
    object:
      spec:
        podTemplate:
          spec:
            nodeSelector: {zone: a}
            tolerations: [{key: shared}]
            containers: [{name: flink-main-container, resources: {requests: {cpu: 9, example.org/gpu: 1}}}]
        taskManager: {podTemplate: {spec: {nodeSelector: {disk: ssd}}}}
    expect:
      components:
        jobmanager: {replicas: 1, requests: {cpu: 500m, memory: 1Gi, example.org/gpu: '1'}}
        taskmanager:
          replicas: 3
          requests: {cpu: '2', memory: 2Gi, example.org/gpu: '1'}
          nodes: {nodeSelector: {zone: a, disk: ssd}, tolerations: [{key: shared}]}
  - name: lists merge by position
    object:
      spec:
        podTemplate: {spec: {containers: [{name: logs, resources: {requests: {cpu: 1}}}]}}
        taskManager: {podTemplate: {spec: {containers: [{name: proxy, resources: {requests: {cpu: 3}}}]}}}
    expect:
      components:
        jobmanager: {replicas: 1, requests: {cpu: 1500m, memory: 1Gi}}
        taskmanager: {replicas: 3, requests: {cpu: '5', memory: 2Gi}}
  - name: a setting merges lists by name
    object:
      spec:
        flinkConfiguration: {kubernetes.operator.pod-template.merge-arrays-by-name: 'true'}
        podTemplate: {spec: {containers: [{name: logs, resources: {requests: {cpu: 1}}}]}}
        taskManager: {podTemplate: {spec: {containers: [{name: proxy, resources: {requests: {cpu: 3}}}]}}}
    expect:
      components:
        jobmanager: {replicas: 1, requests: {cpu: 1500m, memory: 1Gi}}
        taskmanager: {replicas: 3, requests: {cpu: '6', memory: 2Gi}}
  - name: settings size and place a role where its fields do not
    object:
      spec:
        taskManager: null
        flinkConfiguration:
          jobmanager.memory.process.size: 9g
          taskmanager.memory.process.size: 3g
          kubernetes.taskmanager.cpu.amount: '1.5'
          kubernetes.taskmanager.node-selector: 'zone:a, example.org/disk:ssd'
          kubernetes.taskmanager.tolerations: key:a,operator:Exists,tolerationSeconds:5;key:b,value:c
    expect:
      components:
        jobmanager: {replicas: 1, requests: {cpu: 500m, memory: 1Gi}}
        taskmanager:
          replicas: 3
          requests: {cpu: 1500m, memory: 3Gi}
          nodes:
            nodeSelector: {zone: a, example.org/disk: ssd}
            tolerations: [{key: a, operator: Exists}, {key: b, value: c}]
  - name: what its settings and its Ingress name follows
    object:
      spec:
        ingress: {tls: [{secretName: tls}]}
        flinkConfiguration:
          kubernetes.service-account: replaced
          kubernetes.taskmanager.service-account: worker
          kubernetes.hadoop.conf.config-map.name: hadoop
          kubernetes.container.image.pull-secrets: near;far
          kubernetes.secrets: keys:/keys,trust:/trust
          kubernetes.env.secretKeyRef: env:A,secret:first,key:a;env:B,secret:second,key:b
    expect:
      dependencies: [v1/ServiceAccount/robot, v1/ServiceAccount/worker, v1/ConfigMap/hadoop, v1/Secret/tls,
                     v1/Secret/near, v1/Secret/far, v1/Secret/keys, v1/Secret/trust, v1/Secret/first, v1/Secret/second]
  - name: a setting may be a list
    object:
      spec:
        flinkConfiguration:
          kubernetes.container.image.pull-secrets: [near]
          kubernetes.env.secretKeyRef: ['env:A,secret:first,key:a']
    expect: {dependencies: [v1/ServiceAccount/robot, v1/Secret/near, v1/Secret/first]}
  - name: a reference follows even where a role's template might replace it
    object:
      spec:
        podTemplate: {spec: {imagePullSecrets: [{name: near}]}}
        jobManager: {podTemplate: &far {spec: {imagePullSecrets: [{name: far}]}}}
        taskManager: {podTemplate: *far}
    expect: {dependencies: [v1/ServiceAccount/robot, v1/Secret/near, v1/Secret/far]}
  - name: it does not run while a member is silent
    members: {ams: {lifecycleState: STABLE, jobStatus: {state: RUNNING, jobId: a}}, fra: null}
    expect: {status: {lifecycleState: null, jobStatus: {state: RECONCILING}, error: null}}
  - name: it has not finished while a member runs
    members: {ams: {jobStatus: {state: FINISHED, jobId: a}}, fra: {jobStatus: {state: RUNNING, jobId: b}}}
    expect: {status: {jobStatus: {state: RUNNING, jobId: b}}}
  - name: a failed job shows, though another member is silent
    members: {ams: null, fra: {jobStatus: {state: FAILED, jobId: b}}}
    expect: {status: {jobStatus: {state: FAILED, jobId: b}}}
  - name: a session cluster is given no job
    object: {spec: {job: null}}
    members: {ams: {lifecycleState: STABLE, jobStatus: {}}, fra: null}
    expect: {status: {jobStatus: null}}
  - name: a stable member's error shows
    members: {ams: {lifecycleState: STABLE}, fra: {lifecycleState: STABLE, error: refused}}
    expect: {status: {lifecycleState: STABLE, error: refused}}
