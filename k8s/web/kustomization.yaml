# The HTTP API. List this folder beside the base, whose settings it uses, and make the Secret weir-web.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml

labels:
  - pairs:
      app.kubernetes.io/name: weir-web
    includeSelectors: true

images:
  - name: weir
    newTag: 0.3.0
