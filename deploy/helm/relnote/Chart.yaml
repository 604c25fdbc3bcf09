apiVersion: v2
name: relnote
description: A GitHub App that checks release notes and keeps a draft of each release
type: application
version: 0.1.0
