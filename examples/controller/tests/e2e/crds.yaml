# Stand-ins for KKP's CRDs, which take any content.
apiVersion: v1
kind: List
items:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: clusters.kubermatic.k8c.io }
  spec:
    group: kubermatic.k8c.io
    names: { kind: Cluster, plural: clusters }
    scope: Cluster
    versions: &versions
      - name: v1
        served: true
        storage: true
        schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: clustertemplates.kubermatic.k8c.io }
  spec:
    group: kubermatic.k8c.io
    names: { kind: ClusterTemplate, plural: clustertemplates }
    scope: Cluster
    versions: *versions
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: seeds.kubermatic.k8c.io }
  spec:
    group: kubermatic.k8c.io
    names: { kind: Seed, plural: seeds }
    scope: Namespaced
    versions: *versions
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: kubermaticconfigurations.kubermatic.k8c.io }
  spec:
    group: kubermatic.k8c.io
    names: { kind: KubermaticConfiguration, plural: kubermaticconfigurations }
    scope: Namespaced
    versions: *versions
