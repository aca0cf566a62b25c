apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: cert-manager.io, kind: Issuer, versions: [v1]}

# This follows pkg/issuer and internal/vault/vault.go of cert-manager v1.21.1.
references:
  # A DNS webhook's config has no fixed shape. Name its Secrets in the annotation dragoman/dependencies.
  - kind: Secret
    path:
      - spec.{ca,vault.auth.clientCertificate}.secretName
      - spec.acme.externalAccountBinding.keySecretRef.name
      - spec.acme.solvers.*.dns01.{acmeDNS.account,azureDNS.clientSecret,cloudDNS.serviceAccount}SecretRef.name
      - spec.acme.solvers.*.dns01.akamai.{accessToken,clientSecret,clientToken}SecretRef.name
      - spec.acme.solvers.*.dns01.{cloudflare.apiKey,cloudflare.apiToken,digitalocean.token}SecretRef.name
      - spec.acme.solvers.*.dns01.{rfc2136.tsigSecret,route53.accessKeyID,route53.secretAccessKey}SecretRef.name
      - spec.vault.{auth.token,caBundle,clientCert,clientKey}SecretRef.name
      - spec.vault.auth.{appRole,kubernetes}.secretRef.name
      - spec.venafi.{cloud.apiTokenSecret,ngts.credentials,tpp.credentials,tpp.caBundleSecret}Ref.name
  # Each member makes its own account key, unless that is turned off.
  - {kind: Secret, path: spec.acme.privateKeySecretRef.name, when: spec.acme.disableAccountKeyGeneration}
  - kind: ServiceAccount
    path:
      - spec.acme.solvers.*.dns01.route53.auth.kubernetes.serviceAccountRef.name
      - spec.vault.auth.{aws,kubernetes}.serviceAccountRef.name
  - {as: PodSpec, path: "spec.acme.solvers.*.http01.{ingress,gatewayHTTPRoute}.podTemplate.spec"}

status:
  same: acme.{uri,lastRegisteredEmail,lastPrivateKeyHash}
  # Its conditions carry the generation.
  observedGeneration: false

healthy: ready
