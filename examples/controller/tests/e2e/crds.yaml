# Stand-ins for the CRDs, which take any content.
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
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: kubeadmcontrolplanes.controlplane.cluster.x-k8s.io }
  spec:
    group: controlplane.cluster.x-k8s.io
    names: { kind: KubeadmControlPlane, plural: kubeadmcontrolplanes }
    scope: Namespaced
    versions:
      - { name: v1beta1, served: true, storage: false, schema: &any { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } } }
      - { name: v1beta2, served: true, storage: true, schema: *any }
