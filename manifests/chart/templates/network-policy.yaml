{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "dragoman.metadata" (list . "") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "dragoman.selector" . | nindent 6 }}
  # No egress at all: the webhook calls no one.
  policyTypes: [Ingress, Egress]
  ingress:
    {{- range $port, $peers := dict "https" .Values.networkPolicy.webhookFrom "metrics" .Values.networkPolicy.metricsFrom }}
    - ports: [{port: {{ $port }}}]
      {{- with $peers }}
      {{- $hooks := dict "podSelector" (dict "matchLabels" (include "dragoman.hookSelector" $ | fromYaml)) }}
      from: {{ ternary (append . $hooks) . (and (eq $port "https") (ne "" (include "dragoman.registers" $))) | toJson }}
      {{- end }}
    {{- end }}
{{- end }}
