{{- if include "dragoman.registers" . -}}
{{- $name := include "dragoman.name" . -}}
{{- $defaults := dict "kubeconfigKey" "kubeconfig" "name" "dragoman" "wait" "4m" -}}
{{- $settings := merge (deepCopy .Values.registration) $defaults -}}
{{- $common := list "--kubeconfig=/etc/dragoman/karmada/kubeconfig" (printf "--name=%s" $settings.name) -}}

{{- $register := concat (list "register" "--apply") $common -}}
{{- with $settings.kinds -}}
{{- $register = append $register (printf "--kinds=%s" (join "," .)) -}}
{{- end -}}
{{- $register = concat $register ($settings.extraArgs | default list) -}}
{{- $webhook := list (include "dragoman.address" .) "--ca-file=/etc/dragoman/tls/ca.crt" -}}
{{- $webhook = append $webhook (printf "--check-address=%s-pods.%s.svc:8443" $name .Release.Namespace) -}}
{{- $webhook = append $webhook (printf "--wait=%s" $settings.wait) -}}
{{- $unregister := prepend $common "unregister" -}}
{{- if $settings.force }}{{ $webhook = append $webhook "--force" }}{{ end -}}
{{- if $settings.forceUnregister }}{{ $unregister = append $unregister "--force" }}{{ end -}}

{{- /* Before the pods change, the registration loses what the new ones lack. Afterwards it gains what they add. */ -}}
{{- $jobs := dict
  "withdraw" (dict "on" "pre-upgrade,pre-rollback" "profiles" "-next" "args" (append $register "--withdraw-only"))
  "register" (dict "on" "post-install,post-upgrade,post-rollback" "profiles" "-profiles" "args" (concat $register $webhook))
  "unregister" (dict "on" "pre-delete" "args" $unregister)
-}}

# Its name resolves to every ready pod, each of which must offer what is to be registered.
apiVersion: v1
kind: Service
metadata:
  {{- include "dragoman.metadata" (list . "-pods" (dict "app.kubernetes.io/component" "pods")) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "dragoman.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 8443}
---
# The profiles that the pods are about to get.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "dragoman.metadata" (list . "-next") | nindent 2 }}
  annotations:
    helm.sh/hook: {{ $jobs.withdraw.on }}
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- include "dragoman.profiles" . }}
{{- range $step, $job := $jobs }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "dragoman.metadata" (list $ (printf "-%s" $step)) | nindent 2 }}
  annotations:
    helm.sh/hook: {{ $job.on }}
    # A Job that has failed stays, since its log says why.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        {{- include "dragoman.hookSelector" $ | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "dragoman.podSettings" $ | nindent 6 }}
      containers:
        - name: {{ $step }}
          {{- include "dragoman.containerSettings" $ | nindent 10 }}
          args: {{ toJson $job.args }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ $settings.resources | default dict | toJson }}
          {{- if $job.profiles }}
          env:
            {{- include "dragoman.answerSettings" $ | nindent 12 }}
          {{- end }}
          volumeMounts:
            - {name: karmada, mountPath: /etc/dragoman/karmada, readOnly: true}
            {{- if $job.profiles }}
            - {name: profiles, mountPath: /etc/dragoman/profiles, readOnly: true}
            {{- end }}
            {{- if eq $step "register" }}
            - {name: tls, mountPath: /etc/dragoman/tls, readOnly: true}
            {{- end }}
      volumes:
        - name: karmada
          secret:
            secretName: {{ $settings.kubeconfigSecret | quote }}
            items: [{key: {{ $settings.kubeconfigKey | quote }}, path: kubeconfig}]
        {{- with $job.profiles }}
        - name: profiles
          configMap: {name: {{ $name }}{{ . }}}
        {{- end }}
        {{- if eq $step "register" }}
        - name: tls
          secret:
            secretName: {{ include "dragoman.tlsSecret" $ | quote }}
            items: [{key: ca.crt, path: ca.crt}]
        {{- end }}
{{- end }}
{{- end }}
