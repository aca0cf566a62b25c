# What examples/profiles/renderer.yaml says, as a Karmada customization.
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: renderer}
spec:
  target: {apiVersion: media.example.org/v1, kind: Renderer}
  customizations:
    replicaResource:
      luaScript: |
        local kube = require("kube")
        function GetReplicas(renderer)
          local size = renderer.spec.size or 1
          if renderer.spec.runtime == nil or renderer.spec.runtime.pods == nil then
            return size, nil
          end
          return size, kube.accuratePodRequirements(renderer.spec.runtime.pods)
        end
    replicaRevision:
      luaScript: |
        function ReviseReplica(renderer, share)
          renderer.spec.size = share
          return renderer
        end
    retention:
      luaScript: |
        function Retain(desired, observed)
          if observed.spec.paused ~= nil then
            desired.spec.paused = observed.spec.paused
          end
          return desired
        end
    dependencyInterpretation:
      luaScript: |
        local kube = require("kube")
        function GetDependencies(renderer)
          local namespace = renderer.metadata.namespace
          local found = {}
          if renderer.spec.runtime ~= nil and renderer.spec.runtime.pods ~= nil then
            found = kube.getPodDependencies(renderer.spec.runtime.pods, namespace) or {}
          end
          local auth = renderer.spec.auth
          if auth ~= nil and auth.tokenSecretRef ~= nil and auth.tokenSecretRef.name ~= nil then
            local name = auth.tokenSecretRef.name
            table.insert(found, {apiVersion = "v1", kind = "Secret", namespace = namespace, name = name})
          end
          return found
        end
    statusAggregation:
      luaScript: |
        function AggregateStatus(renderer, items)
          local size, ready, selector, agree = 0, 0, nil, true
          for _, item in ipairs(items or {}) do
            if item.status ~= nil then
              size = size + (item.status.size or 0)
              ready = ready + (item.status.readyReplicas or 0)
              if selector ~= nil and selector ~= item.status.selector then
                agree = false
              end
              selector = item.status.selector
            end
          end
          renderer.status = {size = size, readyReplicas = ready}
          if agree then
            renderer.status.selector = selector
          end
          return renderer
        end
    healthInterpretation:
      luaScript: |
        function InterpretHealth(renderer)
          if renderer.status == nil then
            return false
          end
          return 4 * (renderer.status.readyReplicas or 0) >= 3 * (renderer.spec.size or 1)
        end
