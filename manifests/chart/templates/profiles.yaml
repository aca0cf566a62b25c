# There even when it is empty, so that the first profile needs no restart either.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "dragoman.metadata" (list . "-profiles") | nindent 2 }}
{{- include "dragoman.profiles" . }}
