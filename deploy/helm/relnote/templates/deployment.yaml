{{- include "relnote.validate" . -}}
{{- $sqlite := eq .Values.database.type "sqlite" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "relnote.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: {{ ternary "Recreate" "RollingUpdate" $sqlite }}
  selector:
    matchLabels:
      {{- include "relnote.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "relnote.selector" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        # Otherwise each mount would widen the database file's mode.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: relnote
          image: {{ required "image is required: build deploy/Dockerfile and push it to your registry" .Values.image | quote }}
          args: [serve]
          ports:
            - {name: http, containerPort: 8080}
          {{- with .Values.credentialsSecret }}
          envFrom:
            - secretRef: {name: {{ quote . }}}
          {{- end }}
          env:
            - {name: RELNOTE_LISTEN, value: ":8080"}
            {{- with .Values.publicURL }}
            - {name: RELNOTE_PUBLIC_URL, value: {{ quote . }}}
            {{- end }}
            - name: RELNOTE_DATABASE
              {{- if $sqlite }}
              value: /data/relnote.db
              {{- else }}
              valueFrom:
                secretKeyRef:
                  name: {{ required "database.postgres.secret is required: name the Secret that holds the URL" .Values.database.postgres.secret | quote }}
                  key: {{ quote .Values.database.postgres.key }}
              {{- end }}
            {{- range $name, $value := .Values.env }}
            - {name: {{ quote $name }}, value: {{ quote $value }}}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      {{- if $sqlite }}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: {{ .Values.database.sqlite.existingClaim | default (include "relnote.name" .) | quote }}
      {{- end }}
