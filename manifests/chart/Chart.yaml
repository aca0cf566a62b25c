apiVersion: v2
name: dragoman
description: A resource interpreter webhook for Karmada
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
keywords: [karmada, multi-cluster, webhook]
