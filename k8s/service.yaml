# Gives the pods their DNS names, for Prometheus. Work arrives through Kafka, never through here.
apiVersion: v1
kind: Service
metadata:
  name: weir
spec:
  clusterIP: None
  # A pod that is not ready is the one whose metrics matter most.
  publishNotReadyAddresses: true
  ports:
    - name: http
      port: 8080
      targetPort: http
