# Each case: the kind and spec of a control `plane` and a `worker`, or whole `documents`; perhaps a
# `target`; and for some components the provider: `-` unset, `?` unknown, with `!` if it fails.
# Model-labelled, from each distribution's source.

- plane: [RKE2ControlPlane, { version: v1.30.2+rke2r1 }]
  worker: [RKE2Config, {}]
  gives: { api-server: "-", controller-manager: "-", kubelet/control-plane: external, kubelet/c: external }
- plane: [RKE2ControlPlane, { version: v1.30.6+rke2r1, serverConfig: &aws { cloudProviderName: aws } }]
  worker: [RKE2Config, {}]
  gives: { api-server: aws!, controller-manager: aws!, kubelet/c: aws! }
- plane: [RKE2ControlPlane, { version: v1.30.7+rke2r1, serverConfig: *aws }]
  gives: { api-server: "-", controller-manager: "-", kubelet/control-plane: "-" }
- plane: [RKE2ControlPlane, { version: v1.26.1+rke2r1, serverConfig: *aws }]
  target: "1.31"
  gives: { kubelet/control-plane: "-" }
- plane: [RKE2ControlPlane, { version: v1.32.1+rke2r1, serverConfig: { cloudProviderName: harvester } }]
  gives: { api-server: external, kubelet/control-plane: external }
- plane: [RKE2ControlPlane, { version: v1.35.0+rke2r1, serverConfig: { cloudProviderName: external, kubeAPIServer: { extraArgs: [--cloud-provider=external] } } }]
  gives: { api-server: external!, controller-manager: external, kubelet/control-plane: external }
- plane: [RKE2ControlPlane, { version: v1.30.2+rke2r1, serverConfig: { disableComponents: { kubernetesComponents: [cloudController] } } }]
  worker: [RKE2Config, {}]
  gives: { kubelet/control-plane: "-", kubelet/c: "-" }
- plane: [RKE2ControlPlane, { version: v1.30.2+rke2r1, serverConfig: { cloudProviderConfigMap: { name: a } } }]
  gives: { kubelet/control-plane: external! }
- plane: [RKE2ControlPlane@v1alpha1, { agentConfig: { version: v1.27.1+rke2r1, kubelet: { extraArgs: [cloud-provider=openstack] } } }]
  gives: { kubelet/control-plane: openstack! }
- plane: [RKE2ControlPlane, { version: v1.33.1+rke2r1, serverConfig: { kubeScheduler: { extraArgs: [feature-gates+=DisableCloudProviders=true] } } }]
  gives: { scheduler: "-!" }

- plane: [KThreesControlPlane@v1beta2, { version: v1.33.1+k3s1, kthreesConfigSpec: { agentConfig: &own-aws { kubeletArgs: [cloud-provider=aws] } } }]
  worker: [KThreesConfig@v1beta2, { serverConfig: { cloudProviderName: "" }, agentConfig: *own-aws }]
  gives: { api-server: "-", controller-manager: external, kubelet/control-plane: external, kubelet/c: aws! }
- plane: [KThreesControlPlane, { version: v1.28.1+k3s1, kthreesConfigSpec: { serverConfig: { disableExternalCloudProvider: true } } }]
  gives: { controller-manager: "-", kubelet/control-plane: external }
- plane: [KThreesControlPlane@v1beta2, { version: v1.33.1+k3s1, kthreesConfigSpec: { serverConfig: { kubeAPIServerArg: [cloud-provider=external] } } }]
  gives: { api-server: external! }

- plane:
    - TalosControlPlane@v1alpha3
    - version: v1.32.1
      controlPlaneConfig:
        controlplane:
          generateType: controlplane
          configPatches: &switch [{ op: add, path: /cluster/externalCloudProvider, value: { enabled: true } }]
  worker: [TalosConfig@v1alpha3, { generateType: worker }]
  gives: { api-server: external, controller-manager: external, kubelet/control-plane: external, kubelet/c: "-" }
- plane:
    - TalosControlPlane@v1alpha3
    - version: v1.33.1
      controlPlaneConfig:
        controlplane:
          generateType: controlplane
          configPatches: *switch
          strategicPatches: ["cluster: { apiServer: { extraArgs: { cloud-provider: [external] } } }"]
  worker:
    - TalosConfig@v1alpha3
    - generateType: worker
      configPatches: [{ op: add, path: /machine/kubelet/extraArgs, value: { cloud-provider: aws } }]
      strategicPatches: ["machine: { kubelet: { extraArgs: { cloud-provider: { $patch: delete } } } }"]
  gives: { api-server: external!, controller-manager: "-", kubelet/c: "-" }
- plane: [KubeadmControlPlane, { version: v1.33.1 }]
  worker: [TalosConfig@v1alpha3, { generateType: none, data: "machine: { kubelet: { extraArgs: { cloud-provider: aws } } }" }]
  gives: { kubelet/c: aws! }
- plane: [KubeadmControlPlane, { version: v1.33.1 }]
  worker: [TalosConfig@v1alpha3, { generateType: worker, strategicPatches: ["- { op: add, path: /machine/kubelet/extraArgs, value: { cloud-provider: gce } }"] }]
  gives: { kubelet/c: gce! }
- plane: [KubeadmControlPlane, { version: v1.33.1 }]
  worker: [TalosConfig@v1alpha3, { generateType: worker, strategicPatches: ["{ apiVersion: v1alpha1, kind: KubeletConfig, extraArgs: { cloud-provider: aws } }"] }]
  gives: { kubelet/c: "aws!" }

- plane: [KamajiControlPlane@v1alpha1, { version: 1.32.0, controllerManager: { extraArgs: [--cloud-provider=aws, --cloud-provider=external] } }]
  gives: { controller-manager: external, kubelet/control-plane: null }
- documents: |
    { apiVersion: kamaji.clastix.io/v1alpha1, kind: TenantControlPlane, metadata: { name: t }, spec: { kubernetes: { version: v1.33.0 },
      controlPlane: { deployment: { extraArgs: { apiServer: [--cloud-provider=external] } } } } }
  gives: { api-server: external! }

- plane: [K0sControlPlane, { version: v1.33.0-k0s.0, k0sConfigSpec: { k0s: { spec: { api: { extraArgs: { cloud-provider: external } } } } } }]
  worker: [K0sWorkerConfig, { args: [--enable-cloud-provider, '--kubelet-extra-args="--v=2 --cloud-provider=aws"'] }]
  gives: { api-server: external!, kubelet/control-plane: null, kubelet/c: aws! }
- plane: [K0sControlPlane, { version: v1.33.0+k0s.0, k0sConfigSpec: { args: [--enable-worker, --enable-cloud-provider] } }]
  worker: [K0sWorkerConfig, { version: v1.26.0+k0s.0, args: [--kubelet-extra-args=--cloud-provider=aws] }]
  gives: { kubelet/control-plane: external, kubelet/c: aws }
- plane:
    - K0smotronControlPlane
    - version: v1.33.0-k0s.0
      controllerPlaneFlags: [--kube-controller-manager-extra-args=--cloud-provider=external]
      k0sConfig: { spec: { featureGates: [{ name: DisableCloudProviders, enabled: true, components: [kube-apiserver] }] } }
  gives: { api-server: "-!", controller-manager: external }
- plane: [K0sControlPlane, { version: v1.33.0+k0s.0, k0sConfigSpec: { k0s: { spec: { featureGates: [{ name: DisableCloudProviders, enabled: true }] } } } }]
  gives: { api-server: "-!", scheduler: "-!" }
- plane: [K0sControlPlane, { version: v1.33.0+k0s.0 }]
  worker: [K0sControllerConfig, { k0s: { spec: { api: { extraArgs: { cloud-provider: external } } } } }]
  gives: { api-server/c: external! }

- plane: [AWSManagedControlPlane@v1beta2, { version: v1.33.0 }]
  worker: [EKSConfig@v1beta2, { kubeletExtraArgs: { cloud-provider: aws } }]
  gives: { api-server: null, kubelet/c: aws! }

- documents: |
    { apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration, kubernetesVersion: stable }
    ---
    { apiVersion: kubeadm.k8s.io/v1beta4, kind: JoinConfiguration, nodeRegistration: { kubeletExtraArgs: [{ name: cloud-provider, value: aws }] } }
  target: "1.30"
  gives: { kubelet/init: null, kubelet/join: aws! }
- documents: |
    { apiVersion: kubeadm.k8s.io/v1beta3, kind: ClusterConfiguration, kubernetesVersion: v1.33.0 }
  gives: { api-server: "-", kubelet: "?" }

- documents: |
    apiVersion: provisioning.cattle.io/v1
    kind: Cluster
    metadata: { name: r }
    spec:
      kubernetesVersion: v1.33.1+rke2r1
      rkeConfig:
        machineGlobalConfig: { kubelet-arg: [cloud-provider=aws], cloud-provider-name: external }
        machineSelectorConfig:
          - config: { kubelet-arg: v=2, kube-apiserver-arg: cloud-provider=external }
            machineLabelSelector: { matchExpressions: [{ key: rke.cattle.io/control-plane-role, operator: In, values: ["true"] }] }
        machinePools:
          - { name: plane, controlPlaneRole: true, etcdRole: true }
          - { name: work, workerRole: true }
  gives: { api-server: external!, kubelet/control-plane: external, kubelet/work: aws! }

- plane: [KubeadmControlPlane, { version: v1.33.1, kubeadmConfigSpec: { preKubeadmCommands: ["echo KUBELET_EXTRA_ARGS=--cloud-provider=aws > /etc/default/kubelet"] } }]
  worker: [KubeadmConfig, { files: [{ path: /a, encoding: base64, content: LS1jbG91ZC1wcm92aWRlcj1hd3M= }] }]
  gives: { api-server: "-", kubelet/init: "?", kubelet/c: "?" }
- plane: [KubeadmControlPlane, { version: v1.33.1 }]
  worker: [KubeadmConfig, { preKubeadmCommands: ["echo KUBELET_EXTRA_ARGS=--cloud-provider=external"], files: [{ path: /a, contentFrom: { secret: { name: a } } }] }]
  gives: { kubelet/c: "-" }

# A name that ends in a dash goes before the distribution's own flag.
- plane: [RKE2ControlPlane, { version: v1.33.1+rke2r1, serverConfig: { cloudProviderName: external },
    agentConfig: { kubelet: { extraArgs: [cloud-provider-=aws] } } }]
  gives: { kubelet/control-plane: external }

# Kamaji always overwrites this flag.
- plane: [KamajiControlPlane, { version: v1.33.1, apiServer: { extraArgs: [--enable-admission-plugins=PersistentVolumeLabel] } }]
  gives: { api-server: "-" }

# A k0s worker takes the gates of its own profile alone.
- plane: &profiles [K0sControlPlane, { version: v1.33.1+k0s.0, k0sConfigSpec: { k0s: { spec: { workerProfiles: [
    { name: old, values: { featureGates: { CSIMigration: true } } }] } } } }]
  worker: [K0sWorkerConfig, { args: [--profile=old] }]
  gives: { kubelet/c: "-!" }
- { plane: *profiles, worker: [K0sWorkerConfig, {}], gives: { kubelet/c: "-" } }
- plane: [K0sControlPlane, { version: v1.33.1+k0s.0, k0sConfigSpec: { args: [--kube-controller-manager-extra-args=cloud-provider=aws] } }]
  gives: { controller-manager: aws! }

# Talos refuses both forms for one component.
- plane: [TalosControlPlane, { version: v1.33.1, controlPlaneConfig: { controlplane: { strategicPatches: [
    "cluster: { scheduler: { extraArgs: { v: '2' } } }", "{ kind: KubeSchedulerConfig, extraArgs: { v: '3' } }"] } } }]
  gives: { scheduler: "-!", api-server: "-" }

# Rancher sets labels of its own, which the manifest does not show.
- documents: |
    { apiVersion: provisioning.cattle.io/v1, kind: Cluster, metadata: { name: c }, spec: { kubernetesVersion: v1.33.1+rke2r1,
      rkeConfig: { machinePools: [{ name: p, controlPlaneRole: true }], machineSelectorConfig: [
        { machineLabelSelector: { matchLabels: { rke.cattle.io/cluster-name: c } }, config: { kube-apiserver-arg: cloud-provider=external } }] } } }
  gives: { api-server: "?" }

# kubeadm passes a name on as it is.
- plane: [KubeadmControlPlane, { version: v1.33.1, kubeadmConfigSpec: { clusterConfiguration: { controllerManager: {
    extraArgs: [{ name: cloud-provider=external }] } } } }]
  gives: { controller-manager: "...!" }
