{{- $budget := .Values.podDisruptionBudget -}}
{{- if $budget.enabled -}}
{{- $replicas := int .Values.replicaCount -}}
{{- /* 0 is a value, so ask whether each is there and not whether it is true. */ -}}
{{- $hasMin := not (kindIs "invalid" $budget.minAvailable) -}}
{{- $hasMax := not (kindIs "invalid" $budget.maxUnavailable) -}}
{{- $maxUnavailable := ternary $budget.maxUnavailable 1 $hasMax -}}
{{- if and $hasMin $hasMax -}}
{{- fail "podDisruptionBudget: minAvailable and maxUnavailable exclude each other; set only one" -}}
{{- else if and $hasMin (ge (include "dragoman.pods" (list $budget.minAvailable $replicas) | int) $replicas) -}}
{{- fail (printf "podDisruptionBudget: minAvailable %v of %d replicas would block every drain; lower it or raise replicaCount" $budget.minAvailable $replicas) -}}
{{- else if eq (include "dragoman.pods" (list $maxUnavailable $replicas)) "0" -}}
{{- fail (printf "podDisruptionBudget: maxUnavailable %v would block every drain; allow at least 1" $maxUnavailable) -}}
{{- end -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "dragoman.metadata" (list . "") | nindent 2 }}
spec:
  {{- if $hasMin }}
  minAvailable: {{ toJson $budget.minAvailable }}
  {{- else }}
  maxUnavailable: {{ toJson $maxUnavailable }}
  {{- end }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "dragoman.selector" . | nindent 6 }}
{{- end }}
