apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: reviews, namespace: work, generation: 1}
spec: {hosts: [reviews], http: [{route: [{destination: {host: reviews}}]}]}
