# To read, and not to apply. It is what this prints, but for the caBundle, which holds your own CA:
#   dragoman register --service dragoman-system/dragoman --ca-file ca.crt
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterWebhookConfiguration
metadata:
  name: dragoman
webhooks:
- clientConfig:
    service:
      name: dragoman
      namespace: dragoman-system
      path: /interpret
      port: 443
  interpreterContextVersions:
  - v1alpha1
  name: interpret.dragoman.webhook
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    kinds:
    - PersistentVolumeClaim
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
  - apiGroups:
    - ""
    apiVersions:
    - v1
    kinds:
    - Pod
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - ""
    apiVersions:
    - v1
    kinds:
    - Service
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
  - apiGroups:
    - ""
    apiVersions:
    - v1
    kinds:
    - ServiceAccount
    operations:
    - Retain
  - apiGroups:
    - agones.dev
    apiVersions:
    - v1
    kinds:
    - Fleet
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps
    apiVersions:
    - v1
    kinds:
    - DaemonSet
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps
    apiVersions:
    - v1
    kinds:
    - Deployment
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps
    apiVersions:
    - v1
    kinds:
    - ReplicaSet
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps
    apiVersions:
    - v1
    kinds:
    - StatefulSet
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1beta1
    - v1alpha1
    kinds:
    - AdvancedCronJob
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1beta1
    - v1alpha1
    kinds:
    - BroadcastJob
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1alpha1
    kinds:
    - CloneSet
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1beta1
    kinds:
    - CloneSet
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1beta1
    - v1alpha1
    kinds:
    - DaemonSet
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1beta1
    - v1alpha1
    kinds:
    - SidecarSet
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1beta1
    kinds:
    - StatefulSet
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1alpha1
    kinds:
    - StatefulSet
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - apps.kruise.io
    apiVersions:
    - v1beta1
    - v1alpha1
    kinds:
    - UnitedDeployment
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    kinds:
    - Rollout
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - argoproj.io
    apiVersions:
    - v1alpha1
    kinds:
    - Workflow
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - autoscaling
    apiVersions:
    - v2
    kinds:
    - HorizontalPodAutoscaler
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
  - apiGroups:
    - batch
    apiVersions:
    - v1
    kinds:
    - CronJob
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretDependency
  - apiGroups:
    - batch
    apiVersions:
    - v1
    kinds:
    - Job
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - batch.volcano.sh
    apiVersions:
    - v1alpha1
    kinds:
    - Job
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - bootstrap.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - KubeadmConfig
    operations:
    - Retain
  - apiGroups:
    - cert-manager.io
    apiVersions:
    - v1
    kinds:
    - Certificate
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - cert-manager.io
    apiVersions:
    - v1
    kinds:
    - Issuer
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - MachineDeployment
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - MachinePool
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - MachineSet
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - external-secrets.io
    apiVersions:
    - v1
    - v1beta1
    kinds:
    - ExternalSecret
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - external-secrets.io
    apiVersions:
    - v1
    - v1beta1
    kinds:
    - SecretStore
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - flink.apache.org
    apiVersions:
    - v1beta1
    kinds:
    - FlinkDeployment
    operations:
    - InterpretReplica
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - game.kruise.io
    apiVersions:
    - v1alpha1
    kinds:
    - GameServerSet
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - v1
    - v1beta1
    kinds:
    - Gateway
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - v1
    - v1beta1
    kinds:
    - HTTPRoute
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - helm.toolkit.fluxcd.io
    apiVersions:
    - v2
    - v2beta2
    - v2beta1
    kinds:
    - HelmRelease
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - AWSMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - AWSManagedMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - AzureASOManagedMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - AzureMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - AzureManagedMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - DevMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - DockerMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - GCPMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - GCPManagedMachinePool
    operations:
    - Retain
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    kinds:
    - ROSAMachinePool
    operations:
    - Retain
  - apiGroups:
    - jobset.x-k8s.io
    apiVersions:
    - v1alpha2
    kinds:
    - JobSet
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - keda.sh
    apiVersions:
    - v1alpha1
    kinds:
    - ScaledJob
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - keda.sh
    apiVersions:
    - v1alpha1
    kinds:
    - ScaledObject
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - keda.sh
    apiVersions:
    - v1alpha1
    kinds:
    - TriggerAuthentication
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretDependency
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v2beta1
    kinds:
    - MPIJob
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1
    - v1beta1
    - v1alpha1
    kinds:
    - Notebook
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1
    kinds:
    - PyTorchJob
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1
    kinds:
    - TFJob
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - kubeflow.org
    apiVersions:
    - v1
    kinds:
    - XGBoostJob
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - kuduoperator.capstone
    apiVersions:
    - v1
    kinds:
    - KuduCluster
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
  - apiGroups:
    - kuduoperator.cluster
    apiVersions:
    - v1
    kinds:
    - KuduCluster
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
  - apiGroups:
    - kustomize.toolkit.fluxcd.io
    apiVersions:
    - v1
    - v1beta2
    kinds:
    - Kustomization
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - kyverno.io
    apiVersions:
    - v1
    - v2beta1
    kinds:
    - ClusterPolicy
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
  - apiGroups:
    - kyverno.io
    apiVersions:
    - v1
    - v2beta1
    kinds:
    - Policy
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - leaderworkerset.x-k8s.io
    apiVersions:
    - v1
    kinds:
    - LeaderWorkerSet
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - monitoring.coreos.com
    apiVersions:
    - v1
    kinds:
    - Prometheus
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - multicluster.x-k8s.io
    apiVersions:
    - v1alpha1
    kinds:
    - ServiceImport
    operations:
    - Retain
    - InterpretDependency
  - apiGroups:
    - networking.k8s.io
    apiVersions:
    - v1
    kinds:
    - Ingress
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - operator.karmada.io
    apiVersions:
    - v1alpha1
    kinds:
    - Karmada
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - policy
    apiVersions:
    - v1
    kinds:
    - PodDisruptionBudget
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
  - apiGroups:
    - postgresql.cnpg.io
    apiVersions:
    - v1
    kinds:
    - Cluster
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - rabbitmq.com
    apiVersions:
    - v1beta1
    kinds:
    - RabbitmqCluster
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - ray.io
    apiVersions:
    - v1
    - v1alpha1
    kinds:
    - RayCluster
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - ray.io
    apiVersions:
    - v1
    - v1alpha1
    kinds:
    - RayJob
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - ray.io
    apiVersions:
    - v1
    - v1alpha1
    kinds:
    - RayService
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - scheduling.volcano.sh
    apiVersions:
    - v1beta1
    kinds:
    - Queue
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
  - apiGroups:
    - serving.knative.dev
    apiVersions:
    - v1
    kinds:
    - Service
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - serving.kserve.io
    apiVersions:
    - v1beta1
    kinds:
    - InferenceService
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - v1
    - v1beta2
    kinds:
    - Bucket
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - v1
    - v1beta2
    kinds:
    - GitRepository
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - v1
    - v1beta2
    kinds:
    - HelmChart
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - v1
    - v1beta2
    kinds:
    - HelmRepository
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - source.toolkit.fluxcd.io
    apiVersions:
    - v1
    - v1beta2
    kinds:
    - OCIRepository
    operations:
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - sparkoperator.k8s.io
    apiVersions:
    - v1beta2
    kinds:
    - SparkApplication
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - tekton.dev
    apiVersions:
    - v1
    - v1beta1
    kinds:
    - PipelineRun
    operations:
    - InterpretReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - trainer.kubeflow.org
    apiVersions:
    - v1alpha1
    kinds:
    - TrainJob
    operations:
    - InterpretComponent
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  - apiGroups:
    - workload.serving.volcano.sh
    apiVersions:
    - v1alpha1
    kinds:
    - ModelServing
    operations:
    - InterpretReplica
    - ReviseReplica
    - Retain
    - AggregateStatus
    - InterpretStatus
    - InterpretHealth
    - InterpretDependency
  timeoutSeconds: 10
