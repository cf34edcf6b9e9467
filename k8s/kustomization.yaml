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
    newTag: 0.3.0

# Any option of weir serve can go here. A change gives the map a new name, which rolls the pods.
configMapGenerator:
  - name: weir
    literals:
      - WEIR_BOOTSTRAP=kafka.kafka.svc.cluster.local:9092
      - WEIR_PARTITIONS=8
      - WEIR_LOG=-
      - WEIR_SITES=/etc/weir-sites/sites.yaml
  # This one keeps its name, so a change reaches the running pods.
  - name: weir-sites
    files: [sites.yaml]
    options: {disableNameSuffixHash: true}
