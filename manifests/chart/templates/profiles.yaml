# There even when it is empty, so that the first profile needs no restart either.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "dragoman.metadata" (list . "-profiles") | nindent 2 }}
{{- with .Values.profiles }}
data:
  {{- range $file, $profile := . }}
  {{- $file = ternary $file (printf "%s.yaml" $file) (regexMatch "\\.(ya?ml|json)$" $file) }}
  {{- dict $file (ternary $profile (toYaml $profile) (kindIs "string" $profile)) | toYaml | nindent 2 }}
  {{- end }}
{{- end }}
