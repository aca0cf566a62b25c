{{- if include "dragoman.registers" . -}}
{{- $name := include "dragoman.name" . -}}
{{- $settings := include "dragoman.registration" . | fromJson -}}
{{- $common := list "--kubeconfig=/etc/dragoman/karmada/kubeconfig" (printf "--name=%s" $settings.name) -}}

{{- /* The hooks judge the answers that the pods will give, so only the server's flags may decide those. */ -}}
{{- $answerFlags := (include "dragoman.sortFlags" .Values.extraArgs | fromJson).answers -}}
{{- $ownFlags := (include "dragoman.sortFlags" $settings.extraArgs | fromJson).others -}}
{{- $pods := printf "--check-address=%s-pods.%s.svc:8443" $name .Release.Namespace -}}
{{- $wait := printf "--wait=%s" $settings.wait -}}
{{- $apply := concat (list "register" "--apply") $common $answerFlags (without $ownFlags "--force") (list $pods) -}}
{{- with $settings.kinds -}}
{{- $apply = append $apply (printf "--kinds=%s" (join "," .)) -}}
{{- end -}}
{{- $webhook := list (include "dragoman.address" .) "--ca-file=/etc/dragoman/tls/ca.crt" $wait -}}

{{- /* Before the pods change, the registration loses what the new ones lack. Afterwards it gains what they add. */ -}}
{{- $before := dict "profiles" "-next" "args" (append $apply "--withdraw-only") -}}
{{- $after := dict "profiles" "-profiles" "tls" true "args" (concat $apply $webhook) -}}
{{- $checked := dict "force" (or $settings.force (has "--force" $ownFlags)) "wayOut" "dragoman.wayOutOfUpgrade" -}}
{{- /* A rollback runs the hooks of the revision that it goes back to, so no value could force it when it is refused. */ -}}
{{- $jobs := dict
  "withdraw" (merge (dict "on" "pre-upgrade") $before $checked)
  "register" (merge (dict "on" "post-install,post-upgrade") $after $checked)
  "rollback" (merge (dict "on" "pre-rollback" "force" true) $before)
  "rolled-back" (merge (dict "on" "post-rollback" "force" true) $after)
  "unregister" (dict "on" "pre-delete" "force" $settings.forceUnregister "wayOut" "dragoman.wayOutOfUninstall" "args" (prepend $common "unregister"))
-}}
{{- if $settings.resync -}}
{{- $resync := concat (list "resync" "--skip-harm" $pods $wait) $common $answerFlags -}}
{{- $_ := set $jobs "resync" (dict "on" "post-upgrade,post-rollback" "weight" "1" "profiles" "-profiles" "args" $resync) -}}
{{- end -}}

# Its name resolves to every ready pod, each of which must offer what is to be registered.
apiVersion: v1
kind: Service
metadata:
  {{- include "dragoman.metadata" (list . "-pods" (dict "app.kubernetes.io/component" "pods")) | nindent 2 }}
  annotations:
    # The next upgrade looks here for the registration that it must not orphan.
    dragoman/registration: {{ $settings.name | quote }}
    # Argo CD cannot look, but it can ask before it removes this Service.
    argocd.argoproj.io/sync-options: Prune=confirm
    # Argo CD compares no hooks, and would not sync a change that only they show.
    dragoman/hooks-checksum: {{ list $settings $jobs | toJson | sha256sum | quote }}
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
    helm.sh/hook: {{ $jobs.withdraw.on }},{{ $jobs.rollback.on }}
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
    {{- with $job.weight }}
    helm.sh/hook-weight: {{ quote . }}
    {{- end }}
    # A Job that has failed stays, since its log says why.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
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
          args: {{ ternary (append $job.args "--force") $job.args (not (empty $job.force)) | toJson }}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ $settings.resources | default dict | toJson }}
          env:
            {{- if $job.profiles }}
            {{- include "dragoman.answerSettings" $ | nindent 12 }}
            {{- end }}
            {{- with $settings.karmadaVersion }}
            - {name: DRAGOMAN_KARMADA_VERSION, value: {{ quote . }}}
            {{- end }}
            {{- with $job.wayOut }}
            - name: DRAGOMAN_WAY_OUT
              value: |-
                {{- include . $ | nindent 16 }}
            {{- end }}
          volumeMounts:
            - {name: karmada, mountPath: /etc/dragoman/karmada, readOnly: true}
            {{- if $job.profiles }}
            - {name: profiles, mountPath: /etc/dragoman/profiles, readOnly: true}
            {{- end }}
            {{- if $job.tls }}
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
        {{- if $job.tls }}
        - name: tls
          secret:
            secretName: {{ include "dragoman.tlsSecret" $ | quote }}
            items: [{key: ca.crt, path: ca.crt}]
        {{- end }}
{{- end }}
{{- end }}
