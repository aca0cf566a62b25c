{{- /* Only a release whose hooks keep a registration has this Service. An older chart left the annotation out. */ -}}
{{- $settings := include "dragoman.registration" . | fromJson -}}
{{- if and .Release.IsUpgrade (not $settings.allowOrphan) -}}
{{- with lookup "v1" "Service" .Release.Namespace (printf "%s-pods" (include "dragoman.name" $)) -}}
{{- $kept := dig "metadata" "annotations" "dragoman/registration" $settings.name . -}}
{{- $cause := "" -}}
{{- if not $settings.kubeconfigSecret -}}
{{- $cause = "registration.kubeconfigSecret is not set" -}}
{{- else if ne $kept $settings.name -}}
{{- $cause = printf "registration.name changes from %s to %s" $kept $settings.name -}}
{{- end -}}
{{- with $cause -}}
{{- list
  (printf "%s, so this upgrade would orphan the release's registration: Karmada would go on calling it, even after an uninstall." .)
  (printf "Pass the release's values again, which `helm -n %s get values %s` shows, or pass --reuse-values." $.Release.Namespace $.Release.Name)
  "If you mean to keep or remove that registration by hand, set registration.allowOrphan=true for this upgrade."
  | join " " | fail -}}
{{- end -}}
{{- end -}}
{{- end -}}
