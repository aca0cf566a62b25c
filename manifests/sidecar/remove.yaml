# Undoes patch.yaml. Unregister first, or Karmada goes on calling an address at which nothing answers.
spec:
  template:
    spec:
      initContainers:
        - {name: dragoman, $patch: delete}
      volumes:
        - {name: dragoman-tls, $patch: delete}
        - {name: dragoman-profiles, $patch: delete}
