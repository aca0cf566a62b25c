apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: kubeflow.org, kind: MPIJob, versions: [v2beta1]}

# This follows mpi_job_controller.go and v2beta1/default.go of the MPI operator 0.8.2.
components:
  - each: spec.mpiReplicaSpecs.*
    replicas: {expr: "item.?replicas.orValue(key == 'Worker' ? 0 : 1)"}
    podTemplate: item.template

status:
  count: replicaStatuses.*.{active,succeeded,failed}
  earliest: startTime
  latest: lastReconcileTime
  completed: completionTime
  # One member in either state puts the whole job in it.
  badWhenTrue: [Created, Running]
  observedGeneration: false

held: spec.runPolicy.suspend

# Created is true before any pod runs. An evicted worker fails the job while its launcher still runs.
healthy:
  - status.condition('Failed') != 'True'
  - status.condition('Running') == 'True' || status.condition('Succeeded') == 'True'
