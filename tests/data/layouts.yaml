# A control plane and a worker of each distribution, for the laws. A test writes the name of a flag in
# place of each SLOT: one that is harmless, or `feature-gates`, which these values make fatal.
- plane:
    - KubeadmControlPlane
    - kubeadmConfigSpec:
        clusterConfiguration:
          apiServer: { extraArgs: &map { SLOT: CSIMigration=true } }
          controllerManager: { extraArgs: &pairs [{ name: SLOT, value: CSIMigration=true }] }
          scheduler: { extraArgs: *map }
        initConfiguration: { nodeRegistration: { kubeletExtraArgs: *pairs } }
  worker: &kubeadm [KubeadmConfig, { joinConfiguration: { nodeRegistration: { kubeletExtraArgs: *map } } }]
- plane:
    - RKE2ControlPlane
    - serverConfig: { cloudProviderName: external, kubeAPIServer: { extraArgs: &loose [SLOT=CSIMigration=true] } }
      agentConfig: { kubelet: { extraArgs: *loose } }
  worker: [RKE2Config, { agentConfig: { kubelet: { extraArgs: &flags [--SLOT=CSIMigration=true] } } }]
- plane:
    - KThreesControlPlane
    - kthreesConfigSpec: { serverConfig: { kubeAPIServerArg: *loose, kubeControllerManagerArgs: *flags } }
  worker: [KThreesConfig, { agentConfig: { kubeletArgs: *loose } }]
- plane:
    - TalosControlPlane
    - controlPlaneConfig:
        controlplane:
          generateType: controlplane
          configPatches: [{ op: add, path: /cluster/apiServer/extraArgs, value: *map }]
        init: { strategicPatches: ["cluster: { scheduler: { extraArgs: { SLOT: CSIMigration=true } } }"] }
  worker: [TalosConfig, { strategicPatches: ["{ kind: KubeletConfig, extraArgs: { SLOT: CSIMigration=true } }"] }]
- plane: [KamajiControlPlane, { apiServer: { extraArgs: *flags }, controllerManager: { extraArgs: *flags } }]
  worker: *kubeadm
- plane:
    - K0sControlPlane
    - k0sConfigSpec:
        args: [--enable-worker, &k0s-kubelet --kubelet-extra-args=--SLOT=CSIMigration=true]
        k0s: { spec: { api: { extraArgs: *map }, controllerManager: { rawArgs: *flags } } }
  worker: [K0sWorkerConfig, { args: [*k0s-kubelet] }]
- plane: [K0smotronControlPlane, { k0sConfig: { spec: { scheduler: { extraArgs: *map } } } }]
  worker: [K0sWorkerConfig, { args: [*k0s-kubelet] }]
- { plane: [AWSManagedControlPlane, { region: eu }], worker: [EKSConfig, { kubeletExtraArgs: *map }] }
- { plane: [AWSManagedControlPlane, { region: eu }], worker: [NodeadmConfig, { kubelet: { flags: *flags } }] }
