{{- if .Values.certManager.enabled -}}
{{- if .Values.tls.existingSecret -}}
{{- fail "tls.existingSecret and certManager.enabled exclude each other; choose one source of certificates" -}}
{{- end -}}
{{- $name := include "dragoman.name" . -}}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "dragoman.metadata" (list . "") | nindent 2 }}
spec:
  secretName: {{ include "dragoman.tlsSecret" . }}
  dnsNames: {{ include "dragoman.dnsNames" . | splitList "," | toJson }}
  {{- with .Values.tls.extraIPs }}
  ipAddresses: {{ toJson . }}
  {{- end }}
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  usages: [digital signature, server auth]
  issuerRef: {{ .Values.certManager.issuerRef | default (dict "name" (printf "%s-ca" $name)) | toJson }}
{{- if not .Values.certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "dragoman.metadata" (list . "-ca") | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
# Nothing injects a caBundle into the Karmada API server, so this CA must not change under the registration.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "dragoman.metadata" (list . "-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: {{ $name }} CA
  secretName: {{ $name }}-ca
  duration: 87600h
  renewBefore: 720h
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "dragoman.metadata" (list . "-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
