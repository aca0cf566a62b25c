apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general, generation: 1}
spec: {template: {spec: {nodeClassRef: {group: cloud.example.org, kind: NodeClass, name: general}, requirements: []}}}
status: {nodes: 4, resources: {cpu: '32'}, conditions: [{type: Ready, status: 'True'}]}
