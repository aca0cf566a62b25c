apiVersion: v1
kind: Service
metadata:
  {{- include "dragoman.metadata" (list . "") | nindent 2 }}
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    {{- include "dragoman.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if .Values.loadBalancer.enabled }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "dragoman.metadata" (list . "-external" (dict "app.kubernetes.io/component" "load-balancer")) | nindent 2 }}
  {{- with .Values.loadBalancer.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: LoadBalancer
  {{- with .Values.loadBalancer.sourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  selector:
    {{- include "dragoman.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
{{- end }}
