apiVersion: v1
kind: Service
metadata:
  name: weir-web
spec:
  ports:
    - name: http
      port: 80
      targetPort: http
