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
      {{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
      {{- if include "dragoman.registers" . }}
      {{- /* A running server refuses to withdraw a kind, since it cannot know that the hook has unregistered it. */}}
      {{- $_ := set $annotations "dragoman/profiles-checksum" (toJson .Values.profiles | sha256sum) }}
      {{- end }}
      {{- with $annotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "dragoman.podSettings" . | nindent 6 }}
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
      containers:
        - name: dragoman
          {{- include "dragoman.containerSettings" . | nindent 10 }}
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
            {{- include "dragoman.answerSettings" . | nindent 12 }}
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
          # No subPath: such a mount is never updated.
          volumeMounts:
            - {name: tls, mountPath: /etc/dragoman/tls, readOnly: true}
            - {name: profiles, mountPath: /etc/dragoman/profiles, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: {{ include "dragoman.tlsSecret" . | quote }}}
        - name: profiles
          configMap: {name: {{ $name }}-profiles}
