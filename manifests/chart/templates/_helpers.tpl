{{/* Short enough for the longest suffix within 63 characters. */}}
{{- define "dragoman.name" -}}
{{- ternary .Release.Name (printf "%s-dragoman" .Release.Name) (contains "dragoman" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end }}

{{- define "dragoman.selector" -}}
app.kubernetes.io/name: dragoman
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* An object's name, namespace and labels. Takes the root, a suffix for the name, and further labels. */}}
{{- define "dragoman.metadata" -}}
{{- $root := index . 0 -}}
name: {{ include "dragoman.name" $root }}{{ index . 1 }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "dragoman.selector" $root | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  {{- range slice . 2 }}
  {{- with . }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  {{- end }}
{{- end }}

{{- define "dragoman.tlsSecret" -}}
{{- .Values.tls.existingSecret | default (printf "%s-tls" (include "dragoman.name" .)) -}}
{{- end }}

{{/* The certificate's DNS names, comma-separated. Karmada verifies the first. */}}
{{- define "dragoman.dnsNames" -}}
{{- $service := printf "%s.%s.svc" (include "dragoman.name" .) .Release.Namespace -}}
{{- concat (list $service (printf "%s.cluster.local" $service)) .Values.tls.extraNames | join "," -}}
{{- end }}

{{/* A budget's amount in pods. Kubernetes rounds a percentage up. Takes the amount and the replicas. */}}
{{- define "dragoman.pods" -}}
{{- $amount := index . 0 -}}
{{- if kindIs "string" $amount -}}
{{- div (add (mul (trimSuffix "%" $amount | int) (index . 1)) 99) 100 -}}
{{- else -}}
{{- int $amount -}}
{{- end -}}
{{- end }}

{{/* What the server's pods and the hooks' have in common. */}}
{{- define "dragoman.podSettings" -}}
automountServiceAccountToken: false
# A Service's variables could be taken for the DRAGOMAN_* twins of flags.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- range $key, $value := pick .Values "nodeSelector" "affinity" "tolerations" "priorityClassName" }}
{{- if $value }}
{{- dict $key $value | toYaml | nindent 0 }}
{{- end }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "dragoman.containerSettings" -}}
image: {{ printf "%s:%s" (list .Values.image.registry .Values.image.repository | compact | join "/") (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* The variables that decide the answers. */}}
{{- define "dragoman.answerSettings" -}}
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
{{- if eq (.Values.retainUnowned | toString) "true" }}
- {name: DRAGOMAN_RETAIN_UNOWNED, value: "true"}
{{- end }}
{{- end }}

{{/* Sorts arguments into the flags that decide the answers, with their values, and the others. Gives JSON. */}}
{{- define "dragoman.sortFlags" -}}
{{- $deciding := list "--profiles" "--api-versions" "--counts" "--enable-empty-workload-propagation" "--retain-unowned" -}}
{{- $sorted := dict "answers" list "others" list -}}
{{- $group := "others" -}}
{{- range . -}}
{{- if hasPrefix "-" . -}}
{{- $group = ternary "answers" "others" (has (splitList "=" . | first) $deciding) -}}
{{- end -}}
{{- $_ := set $sorted $group (append (get $sorted $group) .) -}}
{{- end -}}
{{- toJson $sorted -}}
{{- end }}

{{/* The data of a ConfigMap. */}}
{{- define "dragoman.profiles" }}
{{- with .Values.profiles }}
data:
  {{- range $file, $profile := . }}
  {{- $file = ternary $file (printf "%s.yaml" $file) (regexMatch "\\.(ya?ml|json)$" $file) }}
  {{- dict $file (ternary $profile (toYaml $profile) (kindIs "string" $profile)) | toYaml | nindent 2 }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The registration's settings as JSON. Values that an older release left lack some keys, or all. */}}
{{- define "dragoman.registration" -}}
{{- $defaults := dict "kubeconfigSecret" "" "kubeconfigKey" "kubeconfig" "name" "dragoman" "wait" "4m" -}}
{{- merge (deepCopy (.Values.registration | default dict)) $defaults | toJson -}}
{{- end }}

{{/* Empty unless hooks keep the registration. */}}
{{- define "dragoman.registers" -}}
{{- (include "dragoman.registration" . | fromJson).kubeconfigSecret -}}
{{- end }}

{{/* The flag of `dragoman register` that says where Karmada is to call. */}}
{{- define "dragoman.address" -}}
{{- $external := concat .Values.tls.extraNames .Values.tls.extraIPs -}}
{{- if and .Values.loadBalancer.enabled $external -}}
{{- $host := first $external -}}
--url=https://{{ ternary (printf "[%s]" $host) $host (contains ":" $host) }}/interpret
{{- else -}}
--service={{ .Release.Namespace }}/{{ include "dragoman.name" . }}
{{- end -}}
{{- end }}

{{/* Unlike the server's, so that no Service, budget or network policy of the server's selects a hook's pod. */}}
{{- define "dragoman.hookSelector" -}}
app.kubernetes.io/name: dragoman-hook
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}
