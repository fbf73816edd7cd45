# A cluster whose Nodes hang, cut down from
# `kubectl get nodes,pods,daemonsets -n kube-system -o yaml`.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: control-1
      labels: { node-role.kubernetes.io/control-plane: "" }
    spec: &waiting
      taints:
        - { key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule }
    status: &status
      nodeInfo: { kubeletVersion: v1.32.3 }
      addresses: [{ type: InternalIP, address: 10.0.0.1 }]
  - apiVersion: v1
    kind: Node
    metadata: { name: worker-1 }
    spec: *waiting
    status: *status
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kube-apiserver-control-1
      namespace: kube-system
      labels: { component: kube-apiserver, tier: control-plane }
      annotations: { kubernetes.io/config.mirror: "1" }
    spec:
      containers:
        - { name: kube-apiserver, image: "registry.k8s.io/kube-apiserver:v1.32.3", command: [kube-apiserver] }
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: aws-cloud-controller-manager, namespace: kube-system }
    spec:
      template:
        spec:
          hostNetwork: true
          containers:
            - name: ccm
              image: registry.k8s.io/provider-aws/cloud-controller-manager:v1.32.5
              args: [--cloud-provider=aws]
