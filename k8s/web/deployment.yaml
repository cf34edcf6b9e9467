apiVersion: apps/v1
kind: Deployment
metadata:
  name: weir-web
spec:
  replicas: 2
  template:
    spec:
      # The Service weir-web would set WEIR_WEB_PORT=tcp://..., which Weir reads as --web-port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: weir
          image: weir
          args: [web]
          envFrom:
            - configMapRef:
                name: weir
          env:
            - {name: WEIR_WEB_HOST, value: 0.0.0.0}
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            # The names of the Service. Add that of your Ingress.
            - name: WEIR_WEB_NAME
              value: weir-web,weir-web.$(NAMESPACE),weir-web.$(NAMESPACE).svc,weir-web.$(NAMESPACE).svc.cluster.local
            - name: WEIR_WEB_TOKEN
              valueFrom:
                secretKeyRef: {name: weir-web, key: token}
            - name: WEIR_WEB_READ_TOKEN
              valueFrom:
                secretKeyRef: {name: weir-web, key: read-token, optional: true}
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              cpu: 250m
              memory: 768Mi
            limits:
              memory: 768Mi
          # Every route needs the token. While Kafka is down, a pod stays ready and answers with 503.
          readinessProbe:
            tcpSocket: {port: http}
            periodSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
