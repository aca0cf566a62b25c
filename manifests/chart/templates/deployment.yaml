{{- $name := include "dragoman.name" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "dragoman.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "dragoman.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "dragoman.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # A Service's variables could be taken for the DRAGOMAN_* twins of flags.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "dragoman.selector" . | nindent 14 }}
        {{- end }}
      {{- range $key, $value := pick .Values "nodeSelector" "affinity" "tolerations" "priorityClassName" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      containers:
        - name: dragoman
          image: {{ printf "%s:%s" (list .Values.image.registry .Values.image.repository | compact | join "/") (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --cert-dir=/etc/dragoman/tls
            - --shutdown-delay=5s
            - --logging-format={{ .Values.logFormat }}
            {{- if .Values.logRevisions }}
            - --log-revisions
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          # In the environment, so that extraArgs can override them and other commands in this container see them too.
          env:
            - {name: DRAGOMAN_BIND_ADDRESS, value: "::"}
            - {name: DRAGOMAN_METRICS_BIND_ADDRESS, value: ":8080"}
            - {name: DRAGOMAN_PROFILES, value: /etc/dragoman/profiles}
            {{- with .Values.apiVersions }}
            - name: DRAGOMAN_API_VERSIONS
              value: "{{ range $kind, $version := . }}{{ $kind }}={{ $version }},{{ end }}"
            {{- end }}
            {{- if eq (.Values.counts | toString) "per-copy" }}
            - {name: DRAGOMAN_COUNTS, value: per-copy}
            {{- end }}
            {{- if .Values.emptyWorkloadPropagation }}
            - {name: DRAGOMAN_ENABLE_EMPTY_WORKLOAD_PROPAGATION, value: "true"}
            {{- end }}
            {{- if eq (.Values.retainUnowned | toString) "false" }}
            - {name: DRAGOMAN_RETAIN_UNOWNED, value: "false"}
            {{- end }}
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
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # No subPath: such a mount is never updated.
          volumeMounts:
            - {name: tls, mountPath: /etc/dragoman/tls, readOnly: true}
            - {name: profiles, mountPath: /etc/dragoman/profiles, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: {{ include "dragoman.tlsSecret" . | quote }}}
        - name: profiles
          configMap: {name: {{ $name }}-profiles}
