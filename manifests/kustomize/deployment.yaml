apiVersion: apps/v1
kind: Deployment
metadata: {name: dragoman}
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {app.kubernetes.io/name: dragoman, app.kubernetes.io/instance: dragoman}
      containers:
        - name: dragoman
          image: dragoman:0.2.0
          imagePullPolicy: IfNotPresent
          args: [serve, --cert-dir=/etc/dragoman/tls, --shutdown-delay=5s, --logging-format=json]
          env:
            - {name: DRAGOMAN_BIND_ADDRESS, value: "::"}
            - {name: DRAGOMAN_METRICS_BIND_ADDRESS, value: ":8080"}
            - {name: DRAGOMAN_PROFILES, value: /etc/dragoman/profiles}
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 64Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tls, mountPath: /etc/dragoman/tls, readOnly: true}
            - {name: profiles, mountPath: /etc/dragoman/profiles, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: dragoman-tls}
        - name: profiles
          configMap: {name: dragoman-profiles}
