apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata: {name: log, namespace: work, generation: 1}
spec: {kafka: {listeners: [{name: plain, port: 9092, type: internal, tls: false}]}}
status: {observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}
