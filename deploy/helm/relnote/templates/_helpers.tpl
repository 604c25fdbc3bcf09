{{- define "relnote.name" -}}
{{- ternary .Release.Name (printf "%s-relnote" .Release.Name) (contains "relnote" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "relnote.selector" -}}
app.kubernetes.io/name: relnote
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "relnote.metadata" -}}
name: {{ include "relnote.name" . }}
labels:
  {{- include "relnote.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Refuses values that would split the queue or put a secret in the release's manifest. */}}
{{- define "relnote.validate" -}}
{{- if eq .Values.database.type "sqlite" -}}
  {{- if gt (int .Values.replicas) 1 -}}
    {{- fail "SQLite serves one replica; for more, set database.type to postgres" -}}
  {{- end -}}
  {{- if .Values.database.postgres.secret -}}
    {{- fail "database.postgres.secret is set, but database.type is sqlite" -}}
  {{- end -}}
{{- end -}}
{{- range $name, $_ := .Values.env -}}
  {{- if regexMatch "(_SECRET|_KEY|PASSWORD)$" $name -}}
    {{- fail (printf "env.%s is a secret; put it in the Secret that credentialsSecret names" $name) -}}
  {{- end -}}
  {{- if regexMatch "^RELNOTE_(DATABASE|LISTEN|PUBLIC_URL)" $name -}}
    {{- fail (printf "env.%s is set by the chart; use its own values" $name) -}}
  {{- end -}}
{{- end -}}
{{- end -}}
