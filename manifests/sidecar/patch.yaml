# A strategic merge patch for the Deployment of karmada-controller-manager or of karmada-agent. docs/sidecar.md applies it.
spec:
  template:
    spec:
      # An init container that always restarts is started before Karmada's own, and stopped after it.
      initContainers:
        - name: dragoman
          image: dragoman:0.2.0
          imagePullPolicy: IfNotPresent
          restartPolicy: Always
          args: [serve, --cert-dir=/etc/dragoman/tls, --logging-format=json]
          env:
            - {name: DRAGOMAN_BIND_ADDRESS, value: 127.0.0.1}
            - {name: DRAGOMAN_SECURE_PORT, value: "8443"}
            # The kubelet probes the pod's address, where Karmada has 8080 and 10357.
            - {name: DRAGOMAN_METRICS_BIND_ADDRESS, value: ":8081"}
            - {name: DRAGOMAN_PROFILES, value: /etc/dragoman/profiles}
          ports:
            - {name: dragoman, containerPort: 8081}
          # Karmada asks about every object as it starts, and this holds it back until there are answers.
          startupProbe:
            httpGet: {path: /readyz, port: 8081}
            periodSeconds: 1
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: 8081}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: dragoman-tls, mountPath: /etc/dragoman/tls, readOnly: true}
            - {name: dragoman-profiles, mountPath: /etc/dragoman/profiles, readOnly: true}
      volumes:
        - name: dragoman-tls
          secret: {secretName: dragoman-sidecar-tls}
        - name: dragoman-profiles
          configMap: {name: dragoman-sidecar-profiles, optional: true}
