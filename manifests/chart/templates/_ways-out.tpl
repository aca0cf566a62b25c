{{/* What a hook's Job adds to its refusal. Each indented line is a shell command. */}}

{{/* --reuse-values would take the last deployed revision's values, and not those that were refused. */}}
{{- define "dragoman.wayOutOfUpgrade" -}}
{{- $helm := printf "helm -n %s" .Release.Namespace -}}
Mend that in the values and upgrade again, or set registration.force for one upgrade.
To force it with Helm, set CHART to this chart's path and run:
  {{ $helm }} get values {{ .Release.Name }} --revision {{ .Release.Revision }} -o yaml | {{ $helm }} upgrade {{ .Release.Name }} "${CHART:?}" -f - --set registration.force=true
{{- end }}

{{/*
Helm upgrades only from a deployed revision, and a refused uninstall marks the last one as uninstalling. If that one had
failed, an earlier one is still deployed, and a rollback to the last would put in force what was refused.
*/}}
{{- define "dragoman.wayOutOfUninstall" -}}
{{- $helm := printf "helm -n %s" .Release.Namespace -}}
{{- $settings := include "dragoman.registration" . | fromJson -}}
To leave all the same, set KARMADA_KUBECONFIG to the Karmada API server's kubeconfig and run:
  dragoman unregister --force --kubeconfig "${KARMADA_KUBECONFIG:?}" --name {{ $settings.name }}{{ with $settings.karmadaVersion }} --karmada-version {{ . }}{{ end }}
  {{ $helm }} uninstall {{ .Release.Name }}
To stay, let Helm upgrade the release again:
  {{ $helm }} history {{ .Release.Name }} | grep -qw deployed || {{ $helm }} rollback {{ .Release.Name }} {{ .Release.Revision }} --no-hooks
Argo CD and Flux try again by themselves, so they need only the first command.
{{- end }}
