apiVersion: v1
kind: Service
metadata:
  {{- include "relnote.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "relnote.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
