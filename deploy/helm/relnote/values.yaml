# Required: the image that you built from deploy/Dockerfile, with its tag or digest.
image: ""
imagePullSecrets: []

# More than one needs database.type: postgres.
replicas: 1

# Where GitHub and your team reach relnote, such as https://relnote.example.com.
publicURL: ""

# The name of a Secret whose keys are GITHUB_APP_INTEGRATION_ID, GITHUB_APP_PRIVATE_KEY,
# GITHUB_APP_WEBHOOK_SECRET, GITHUB_OAUTH_CLIENT_ID and GITHUB_OAUTH_CLIENT_SECRET.
# Leave it empty to use the set-up page.
credentialsSecret: ""

database:
  # sqlite or postgres
  type: sqlite
  sqlite:
    # An existing PersistentVolumeClaim. If empty, the chart makes one and keeps it on uninstall.
    existingClaim: ""
    storageClass: ""
    size: 1Gi
  postgres:
    # A Secret, and its key that holds the postgres:// URL.
    secret: ""
    key: url

# Other settings that are not secret, such as GITHUB_WEB_URL or RELNOTE_LOG_LEVEL.
env: {}

ingress:
  # Routes the host of publicURL to relnote.
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 512Mi}

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
