{{- if not (or .Values.tls.existingSecret .Values.certManager.enabled) -}}
{{- $name := include "dragoman.name" . -}}
{{- $dnsNames := include "dragoman.dnsNames" . -}}
{{- $names := concat (splitList "," $dnsNames) .Values.tls.extraIPs | join "," -}}

{{- /* The CA is kept, so the registration stays valid even when the names change. */ -}}
{{- $caData := (lookup "v1" "Secret" .Release.Namespace (printf "%s-chart-ca" $name)).data -}}
{{- $stored := lookup "v1" "Secret" .Release.Namespace (include "dragoman.tlsSecret" .) -}}
{{- $warning := "" -}}
{{- if not $caData -}}
{{- /* With a cluster even an empty list has a kind. Helm itself lists Secrets, so this needs no further right. */ -}}
{{- if not (lookup "v1" "Secret" .Release.Namespace "").kind -}}
{{- $warning = "This render cannot see the cluster, so it makes a new CA each time, and Karmada's calls fail until that CA is registered. With helm template or Argo CD, set certManager.enabled or tls.existingSecret." -}}
{{- end -}}
{{- $fresh := genCA (printf "%s CA" $name) 3650 -}}
{{- $caData = dict "tls.crt" (b64enc $fresh.Cert) "tls.key" (b64enc $fresh.Key) -}}
{{- end -}}
{{- $data := $stored.data -}}
{{- if or (ne (dig "data" "ca.crt" "" $stored) (get $caData "tls.crt")) (ne (dig "metadata" "annotations" "dragoman/names" "" $stored) $names) -}}
{{- $serving := genSignedCert $name .Values.tls.extraIPs (splitList "," $dnsNames | toJson | fromJsonArray) 3650 (buildCustomCert (get $caData "tls.crt") (get $caData "tls.key")) -}}
{{- $data = dict "ca.crt" (get $caData "tls.crt") "tls.crt" (b64enc $serving.Cert) "tls.key" (b64enc $serving.Key) -}}
{{- end -}}

{{ with $warning -}}
# WARNING: {{ . }}
{{ end -}}
# Apart from the serving pair, so that the pods never see the CA's key.
apiVersion: v1
kind: Secret
metadata:
  {{- include "dragoman.metadata" (list . "-chart-ca") | nindent 2 }}
  {{- with $warning }}
  annotations:
    dragoman/warning: {{ quote . }}
  {{- end }}
type: kubernetes.io/tls
data:
  {{- toYaml $caData | nindent 2 }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "dragoman.metadata" (list . "-tls") | nindent 2 }}
  annotations:
    dragoman/names: {{ $names | quote }}
type: kubernetes.io/tls
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
