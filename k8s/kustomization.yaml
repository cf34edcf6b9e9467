apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - service.yaml
  - statefulset.yaml
  - disruption-budget.yaml
  - scaled-object.yaml

labels:
  - pairs:
      app.kubernetes.io/name: weir
    includeSelectors: true

images:
  - name: weir
    newTag: 0.1.0

# Any option of weir serve can go here. A change gives the map a new name, which rolls the pods.
configMapGenerator:
  - name: weir
    literals:
      - WEIR_BOOTSTRAP=kafka.kafka.svc.cluster.local:9092
      - WEIR_PARTITIONS=8
      - WEIR_LOG=-
