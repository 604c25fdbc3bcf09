# Later versions must go on reading this file.
enabled: false
preset: kubernetes
report: comment
enforce: false
commands: false
fallback: title
status_labels: false
kinds:
  required: with-note
  prefix: "type: "
  aliases:
    Crash: fix
  sections:
    - title: Nouveautés
      kinds: [feature]
    - title: Fixes
      kinds: [fix, security]
groups: {prefix: team/, title: Team}
exempt:
  authors: ["release-robot[bot]"]
  labels: [skip-note]
  paths: ["docs/**", "*.{md,txt}"]
style: {preset: basic, enforce: [period]}
draft: {branch: notes, path: "releases/{release}/notes.md", contributors: true}
release:
  next: patch
  branches: ["stable-{major}.{minor}"]
  tag_prefix: api/
dependencies: {manifests: [api/go.mod, web/package.json], external: build/dependencies.yaml}
publish: {github_release: false, changelog: CHANGELOG.md}
