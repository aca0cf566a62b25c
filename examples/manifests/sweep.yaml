apiVersion: batch/v1
kind: Job
metadata: {name: sweep}
spec:
  completionMode: Indexed
  completions: 800
  parallelism: 100
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sweep
          image: example.org/sweep:1
          command: [sh, -c, 'sweep --shard $((JOB_COMPLETION_INDEX + ${JOB_COMPLETION_INDEX_OFFSET:-0}))']
          resources: {requests: {cpu: 100m}}
