apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: external-secrets.io, kind: SecretStore, versions: [v1, v1beta1]}

# This follows pkg/controllers/secretstore/common.go and runtime/esutils of external-secrets v2.9.0.
# Each provider has its own fields. A store reads only its own namespace, whichever one a reference names.
references:
  - kind: Secret
    namespace: &own {path: metadata.namespace}
    path:
      - spec.provider.{alibaba,aws,bitwardensecretsmanager,chef,cloudrusm,device42,doppler,dvls}.auth.secretRef.*.name
      - spec.provider.{gcpsm,onepassword,oracle,passworddepot,previder,volcengine}.auth.secretRef.*.name
      - spec.provider.{github,nebiusmysterybox,onboardbase,onepasswordSDK,passbolt}.auth.*.name
      - spec.provider.{akeyless.authSecretRef.secretRef,azurekv.authSecretRef,gitlab.auth.SecretRef}.*.name
      - spec.provider.{akeyless.authSecretRef.kubernetesAuth,fortanix.apiKey,webhook.secrets.*}.secretRef.name
      - spec.provider.{barbican.auth.*,beyondtrust.auth.*,delinea.clientId,delinea.clientSecret}.secretRef.name
      - spec.provider.{ngrok.auth.apiKey,pulumi.accessToken,pulumi.auth.accessToken}.secretRef.name
      - spec.provider.{scaleway.accessKey,scaleway.secretKey}.secretRef.name
      - spec.provider.secretserver.{password,token,username}.secretRef.name
      - spec.provider.{beyondtrustworkloadcredentials.auth.apikey.token,ibm.auth.secretRef.secretApiKeySecretRef}.name
      - spec.provider.conjur.auth.{apikey.apiKey,apikey.user,cert.clientCert,cert.clientKey,jwt.secret}Ref.name
      - spec.provider.{crd,kubernetes}.{authRef,auth.cert.*,auth.token.bearerToken}.name
      - spec.provider.gcpsm.auth.workloadIdentityFederation.awsSecurityCredentials.awsCredentialsSecretRef.name
      - spec.provider.{infisical.auth.*.*,keepersecurity.authRef,senhasegura.auth.clientSecretSecretRef}.name
      - spec.provider.{nebiusmysterybox,yandexcertificatemanager,yandexlockbox}.caProvider.certSecretRef.name
      - spec.provider.{yandexcertificatemanager,yandexlockbox}.auth.authorizedKeySecretRef.name
      - spec.provider.ovh.auth.{mtls.cert,mtls.key,token.token}SecretRef.name
      - spec.provider.{openBao,vault}.auth.{appRole.role,appRole.secret,tokenSecret,userPass.secret}Ref.name
      - spec.provider.vault.auth.{cert,jwt,kubernetes,ldap}.secretRef.name
      - spec.provider.vault.{auth.cert.clientCert,auth.gcp.secretRef.*,auth.iam.secretRef.*,tls.*}.name
      - spec.provider.webhook.auth.ntlm.*.name
  - kind: ServiceAccount
    namespace: *own
    path:
      - spec.provider.akeyless.{authSecretRef,authSecretRef.kubernetesAuth}.serviceAccountRef.name
      - spec.provider.{aws.auth.jwt,azurekv,conjur.auth.jwt,oracle}.serviceAccountRef.name
      - spec.provider.{doppler,pulumi}.auth.oidcConfig.serviceAccountRef.name
      - spec.provider.gcpsm.auth.{workloadIdentity,workloadIdentityFederation}.serviceAccountRef.name
      - spec.provider.vault.auth.{gcp,gcp.workloadIdentity,iam.jwt,kubernetes}.serviceAccountRef.name
      - spec.provider.vault.auth.jwt.kubernetesServiceAccountToken.serviceAccountRef.name
      - spec.provider.{crd,kubernetes}.auth.serviceAccount.name
  - {kind: ConfigMap, namespace: *own, path: spec.provider.gcpsm.auth.workloadIdentityFederation.credConfig.name}
  - {kind: {path: item.type}, path: "spec.provider.{*,crd.server,kubernetes.server,ovh.auth.mtls}.caProvider.name"}

status: {same: capabilities, observedGeneration: false}

healthy: ready
