apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: {name: vault, namespace: work, generation: 1}
spec: {provider: {vault: {server: 'https://vault.example.org'}}}
status: {capabilities: ReadWrite, conditions: [{type: Ready, status: 'True'}]}
