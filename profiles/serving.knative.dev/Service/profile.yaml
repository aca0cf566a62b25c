apiVersion: dragoman/v1alpha1
kind: Profile
target: {group: serving.knative.dev, kind: Service, versions: [v1]}

# Knative's autoscaler decides how many pods run, so there is no count to divide.
podTemplate: spec.template

status:
  same: [url, address, latestCreatedRevisionName, latestReadyRevisionName, traffic]
