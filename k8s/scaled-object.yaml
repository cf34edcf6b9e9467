apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: weir
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: StatefulSet
    name: weir
  # Not 0: a running instance creates the topics, and keeps the group's offsets from expiring.
  minReplicaCount: 1
  # WEIR_PARTITIONS. Further pods would have no host to fetch from.
  maxReplicaCount: 8
  advanced:
    horizontalPodAutoscalerConfig:
      # Each step moves queues between pods, so a short burst is not worth one.
      behavior:
        scaleUp:
          stabilizationWindowSeconds: 120
          policies:
            - {type: Pods, value: 2, periodSeconds: 120}
        scaleDown:
          stabilizationWindowSeconds: 600
          policies:
            - {type: Pods, value: 1, periodSeconds: 300}
  triggers:
    - type: kafka
      metadata:
        # KEDA connects from its own namespace, so the address must resolve there too.
        bootstrapServersFromEnv: WEIR_BOOTSTRAP
        # Not weir-engine, whose lag is near zero however much work is stored.
        consumerGroup: weir
        topic: weir.urls
        offsetResetPolicy: earliest
        # Unanswered events for each pod.
        lagThreshold: "10000"
        # The frontier's partitions bound the useful pods, however few weir.urls has.
        allowIdleConsumers: "true"
