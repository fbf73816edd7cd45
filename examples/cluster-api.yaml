# A Cluster API cluster that runs today, and whose API server will not start from 1.33 on.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: { name: edge, namespace: default }
spec:
  controlPlaneRef:
    { apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, name: edge }
  infrastructureRef:
    { apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackCluster, name: edge }
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackCluster
metadata: { name: edge, namespace: default }
spec:
  apiServerLoadBalancer: { enabled: true }
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: { name: edge, namespace: default }
spec:
  version: v1.32.4
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
          cloud-provider: external
      controllerManager:
        extraArgs:
          cloud-provider: external
    initConfiguration:
      nodeRegistration: { kubeletExtraArgs: { cloud-provider: external } }
    joinConfiguration:
      nodeRegistration: { kubeletExtraArgs: { cloud-provider: external } }
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: { name: edge-workers, namespace: default }
spec:
  clusterName: edge
  template:
    spec:
      version: v1.32.4
      bootstrap:
        configRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
          kind: KubeadmConfigTemplate
          name: edge-workers
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: { name: edge-workers, namespace: default }
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration: { kubeletExtraArgs: { cloud-provider: external } }
