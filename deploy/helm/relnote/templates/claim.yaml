{{- if and (eq .Values.database.type "sqlite") (not .Values.database.sqlite.existingClaim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "relnote.metadata" . | nindent 2 }}
  annotations:
    # It may hold the only copy of the App's key.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.database.sqlite.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ quote .Values.database.sqlite.size }}
{{- end }}
