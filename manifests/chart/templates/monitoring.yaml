{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "dragoman.metadata" (list . "" .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "dragoman.selector" . | nindent 6 }}
    matchExpressions: [{key: app.kubernetes.io/component, operator: NotIn, values: [load-balancer]}]
  endpoints:
    - {port: metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "dragoman.metadata" (list . "" .Values.prometheusRule.labels) | nindent 2 }}
spec:
  {{- /* The Prometheus operator names a job after its Service. */}}
  {{- .Files.Get "files/alerts.yaml" | replace "job=\"dragoman\"" (printf "job=%q" (include "dragoman.name" .)) | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.grafanaDashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "dragoman.metadata" (list . "-dashboard" (dict "grafana_dashboard" "1")) | nindent 2 }}
data:
  {{- (.Files.Glob "files/dashboard.json").AsConfig | nindent 2 }}
{{- end }}
