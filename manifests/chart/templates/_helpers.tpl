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
