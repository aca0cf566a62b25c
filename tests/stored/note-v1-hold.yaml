# A member's copy that its queue holds, although it names none.
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
  generation: 2
  annotations:
    resourcetemplate.karmada.io/generation: "1"
    dragoman/note: '{"v":1,"hold":"kept"}'
spec: {suspend: true}
