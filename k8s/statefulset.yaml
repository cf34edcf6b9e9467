apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: weir
spec:
  # No replicas: the ScaledObject owns that number, and each apply would reset it.
  serviceName: weir
  # Every pod is unready in a rebalance, which would hold up scaling in order.
  podManagementPolicy: Parallel
  minReadySeconds: 15
  # A pod that is scaled away has handed over its work, and its volume holds request headers.
  persistentVolumeClaimRetentionPolicy:
    whenScaled: Delete
    whenDeleted: Delete
  template:
    spec:
      # A Service named weir would set WEIR_PORT=tcp://..., which Weir reads as --port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Weir gives itself 25 s to commit and leave the group.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      # With the usual 5, each outside host name is first tried under every search domain.
      dnsConfig:
        options:
          - name: ndots
            value: "1"
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: weir
      containers:
        - name: weir
          image: weir
          envFrom:
            - configMapRef:
                name: weir
          ports:
            - name: http
              containerPort: 8080
          # The image gives half of the memory limit to the heap. There is no CPU limit, since a
          # throttled JVM misses its heartbeats.
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
            limits:
              memory: 1Gi
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          # It passes during an outage of Kafka and during a restore, which a restart would not help.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          # Half a minute of slack, so that an ordinary rebalance does not use up the budget.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: state
              mountPath: /var/lib/weir
            - name: tmp
              mountPath: /tmp
            # Without subPath, under which a pod would never see a change.
            - {name: sites, mountPath: /etc/weir-sites, readOnly: true}
            - {name: secrets, mountPath: /etc/weir-secrets, readOnly: true}
      volumes:
        - name: sites
          configMap: {name: weir-sites}
        - name: secrets
          secret: {secretName: weir-secrets, optional: true}
        # Native libraries are unpacked here.
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
