# What Karmada answers by itself, as of 1.19, for the kinds that it has an interpreter for.
#
# `since` gives the first minor release with a kind's rules, by its tags, and `sinceFor` that of one operation where it
# differs. A rule without either is in every release from 1.11. The lists of fields are 1.19's.
#
# An aggregation that leaves some of the template's status alone lets those fields freeze. For a native kind, `ours`
# lists the fields that only Dragoman writes. For a bundled script, `writes` lists all that the script does.
# `unreflected` lists the fields that Karmada drops of a member's status, and that the template gains under Dragoman.
# Where `unreflectedWhile` names a count, members have those fields only while it is above 0.
#
# `shareField` names the field of the spec that ReviseReplica writes, where it does nothing else. The scripts of Workflow
# and BroadcastJob also write it where the template leaves it unset, which Dragoman does not.
#
# `follows` says where InterpretDependency looks: in the pod specs at `pods`, and at the `names` of objects of a kind.
# It does not see what is at `overlooks`, and leaves out a claim that is named like one of the `claimTemplates`.

- apiVersion: apps/v1
  kind: Deployment
  operations: [InterpretReplica, ReviseReplica, Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  shareField: replicas
  follows: {pods: [spec.template.spec]}
  ours: [conditions, terminatingReplicas]
  unreflected: [conditions]
- apiVersion: apps/v1
  kind: ReplicaSet
  since: "1.16"
  sinceFor: {InterpretHealth: "1.11"}
  operations: [InterpretReplica, ReviseReplica, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  shareField: replicas
  follows: {pods: [spec.template.spec]}
  ours: [conditions, fullyLabeledReplicas, terminatingReplicas]
  unreflected: [fullyLabeledReplicas]
  unreflectedWhile: replicas
- apiVersion: apps/v1
  kind: StatefulSet
  operations: [InterpretReplica, ReviseReplica, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  shareField: replicas
  follows: {pods: [spec.template.spec], claimTemplates: spec.volumeClaimTemplates}
  ours: [conditions, currentRevision, updateRevision]
  unreflected: [currentRevision, updateRevision, observedGeneration]
- apiVersion: apps/v1
  kind: DaemonSet
  operations: [AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {pods: [spec.template.spec]}
- apiVersion: batch/v1
  kind: Job
  operations: [InterpretReplica, ReviseReplica, Retain, AggregateStatus, InterpretStatus, InterpretDependency]
  shareField: parallelism
  follows: {pods: [spec.template.spec]}
  unreflected: [ready]
  unreflectedWhile: active
- apiVersion: batch/v1
  kind: CronJob
  operations: [AggregateStatus, InterpretDependency]
  follows: {pods: [spec.jobTemplate.spec.template.spec]}
- apiVersion: v1
  kind: Pod
  operations: [InterpretReplica, Retain, AggregateStatus, InterpretHealth, InterpretDependency]
  follows: {pods: [spec]}
- apiVersion: v1
  kind: Service
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth]
- apiVersion: v1
  kind: ServiceAccount
  operations: [Retain]
- apiVersion: v1
  kind: Secret
  operations: [Retain]
- apiVersion: v1
  kind: PersistentVolume
  operations: [Retain, AggregateStatus]
- apiVersion: v1
  kind: PersistentVolumeClaim
  operations: [Retain, AggregateStatus, InterpretHealth]
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  operations: [AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {names: {Secret: ["spec.tls[*].secretName"]}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  operations: [AggregateStatus, InterpretStatus, InterpretHealth]
  unreflected: [conditions, observedGeneration]
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  operations: [AggregateStatus, InterpretStatus]
  unreflected: [conditions]
- apiVersion: multicluster.x-k8s.io/v1alpha1
  kind: ServiceImport
  operations: [InterpretDependency]

- apiVersion: apps.kruise.io/v1alpha1
  kind: AdvancedCronJob
  isScript: true
  operations: [AggregateStatus, InterpretDependency]
  follows: {pods: ["spec.template.{broadcastJobTemplate,jobTemplate}.spec.template.spec"]}
  writes: [active, lastScheduleTime, type]
- apiVersion: apps.kruise.io/v1alpha1
  kind: BroadcastJob
  isScript: true
  operations: [InterpretReplica, ReviseReplica, Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {pods: [spec.template.spec]}
  writes: [active, conditions, desired, failed, phase, succeeded]
- apiVersion: apps.kruise.io/v1alpha1
  kind: CloneSet
  isScript: true
  operations: [InterpretReplica, ReviseReplica, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  shareField: replicas
  follows: {pods: [spec.template.spec]}
  writes: [availableReplicas, currentRevision, expectedUpdatedReplicas, labelSelector, observedGeneration, readyReplicas, replicas, updateRevision, updatedReadyReplicas, updatedReplicas]
- apiVersion: apps.kruise.io/v1alpha1
  kind: DaemonSet
  isScript: true
  operations: [AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {pods: [spec.template.spec]}
  writes: [currentNumberScheduled, daemonSetHash, desiredNumberScheduled, numberAvailable, numberMisscheduled, numberReady, numberUnavailable, observedGeneration, updatedNumberScheduled]
- apiVersion: apps.kruise.io/v1alpha1
  kind: SidecarSet
  since: "1.15"
  isScript: true
  operations: [InterpretReplica, Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
- apiVersion: apps.kruise.io/v1alpha1
  kind: UnitedDeployment
  since: "1.15"
  isScript: true
  operations: [InterpretReplica, ReviseReplica, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {pods: [spec.template.spec]}
  writes: [availableReplicas, conditions, observedGeneration, readyReplicas, replicas, unavailableReplicas, updatedReplicas]
- apiVersion: apps.kruise.io/v1beta1
  kind: StatefulSet
  isScript: true
  operations: [InterpretReplica, ReviseReplica, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  shareField: replicas
  follows: {pods: [spec.template.spec]}
  writes: [availableReplicas, currentReplicas, currentRevision, observedGeneration, readyReplicas, replicas, updateRevision, updatedReadyReplicas, updatedReplicas]
- apiVersion: argoproj.io/v1alpha1
  kind: Workflow
  isScript: true
  operations: [InterpretReplica, ReviseReplica, Retain, InterpretHealth, InterpretDependency]
  follows:
    pods: [spec]
    overlooks: ["spec.volumes[*].secret"]
    names: {ServiceAccount: [spec.executor.serviceAccountName], PersistentVolumeClaim: ["spec.volumeClaimTemplates[*].metadata.name"]}
- apiVersion: batch.volcano.sh/v1alpha1
  kind: Job
  since: "1.16"
  isScript: true
  operations: [InterpretComponent, AggregateStatus, InterpretStatus, InterpretHealth]
- apiVersion: flink.apache.org/v1beta1
  kind: FlinkDeployment
  sinceFor: {InterpretComponent: "1.15"}
  isScript: true
  operations: [InterpretReplica, InterpretComponent, AggregateStatus, InterpretStatus, InterpretHealth]
  writes: [clusterInfo, error, jobManagerDeploymentStatus, jobStatus, lifecycleState, observedGeneration, reconciliationStatus, taskManager]
- apiVersion: helm.toolkit.fluxcd.io/v2beta1
  kind: HelmRelease
  isScript: true
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows:
    names:
      ConfigMap: ["spec.valuesFrom[kind=ConfigMap].name"]
      Secret: ["spec.valuesFrom[kind=Secret].name", "spec.{chart.spec.verify,kubeConfig}.secretRef.name"]
      ServiceAccount: [spec.serviceAccountName]
  writes: [conditions, failures, helmChart, installFailures, lastAppliedRevision, lastAttemptedRevision, lastAttemptedValuesChecksum, lastReleaseRevision, observedGeneration, upgradeFailures]
- apiVersion: kubeflow.org/v1
  kind: Notebook
  since: "1.16"
  isScript: true
  operations: [InterpretReplica, AggregateStatus, InterpretStatus, InterpretHealth]
- apiVersion: kubeflow.org/v1
  kind: PyTorchJob
  since: "1.16"
  isScript: true
  operations: [InterpretComponent, AggregateStatus, InterpretHealth, InterpretDependency]
  follows: {pods: ["spec.pytorchReplicaSpecs.{Master,Worker}.template.spec"]}
- apiVersion: kubeflow.org/v1
  kind: TFJob
  since: "1.16"
  isScript: true
  operations: [InterpretComponent, AggregateStatus, InterpretHealth, InterpretDependency]
  follows: {pods: ["spec.tfReplicaSpecs.{PS,Worker,Chief,Master,Evaluator}.template.spec"]}
- apiVersion: kubeflow.org/v2beta1
  kind: MPIJob
  since: "1.16"
  isScript: true
  operations: [InterpretComponent, AggregateStatus, InterpretStatus, InterpretHealth]
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  isScript: true
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {names: {Secret: ["spec.{decryption,kubeConfig}.secretRef.name"], ServiceAccount: [spec.serviceAccountName]}}
  writes: [conditions, lastAppliedRevision, lastAttemptedRevision, observedGeneration]
- apiVersion: kyverno.io/v1
  kind: ClusterPolicy
  isScript: true
  operations: [AggregateStatus, InterpretStatus, InterpretHealth]
  writes: [autogen, conditions, ready, rulecount]
- apiVersion: kyverno.io/v1
  kind: Policy
  isScript: true
  operations: [AggregateStatus, InterpretStatus, InterpretHealth]
  writes: [autogen, conditions, ready, rulecount]
- apiVersion: ray.io/v1
  kind: RayCluster
  since: "1.16"
  isScript: true
  operations: [InterpretComponent, AggregateStatus, InterpretHealth]
- apiVersion: ray.io/v1
  kind: RayJob
  since: "1.16"
  isScript: true
  operations: [InterpretComponent, AggregateStatus, InterpretHealth, InterpretDependency]
  follows: {pods: ["spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[*]}.template.spec", spec.submitterPodTemplate.spec]}
- apiVersion: ray.io/v1
  kind: RayService
  since: "1.17"
  isScript: true
  operations: [InterpretReplica, ReviseReplica, AggregateStatus, InterpretHealth, InterpretDependency]
  follows: {pods: ["spec.rayClusterConfig.{headGroupSpec,workerGroupSpecs[*]}.template.spec"]}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  isScript: true
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {names: {Secret: [spec.secretRef.name, spec.verify.secretRef.name]}}
  writes: [artifact, conditions, observedGeneration]
- apiVersion: source.toolkit.fluxcd.io/v1beta2
  kind: Bucket
  isScript: true
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {names: {Secret: [spec.secretRef.name]}}
  writes: [artifact, conditions, observedGeneration, url]
- apiVersion: source.toolkit.fluxcd.io/v1beta2
  kind: HelmChart
  isScript: true
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {names: {Secret: [spec.verify.secretRef.name]}}
  writes: [artifact, conditions, observedChartName, observedGeneration, observedSourceArtifactRevision, url]
- apiVersion: source.toolkit.fluxcd.io/v1beta2
  kind: HelmRepository
  isScript: true
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {names: {Secret: [spec.secretRef.name]}}
  writes: [artifact, conditions, observedGeneration, url]
- apiVersion: source.toolkit.fluxcd.io/v1beta2
  kind: OCIRepository
  isScript: true
  operations: [Retain, AggregateStatus, InterpretStatus, InterpretHealth, InterpretDependency]
  follows: {names: {Secret: ["spec.{secretRef,certSecretRef,verify.secretRef}.name"], ServiceAccount: [spec.serviceAccountName]}}
  writes: [artifact, conditions, observedGeneration, url]
- apiVersion: sparkoperator.k8s.io/v1beta2
  kind: SparkApplication
  since: "1.16"
  isScript: true
  operations: [InterpretComponent, AggregateStatus, InterpretStatus, InterpretHealth]
