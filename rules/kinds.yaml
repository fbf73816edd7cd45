# Each entry serves the kind's `Template` too. Paths are below `spec`, or `spec.template.spec`.
kinds:
  KubeadmControlPlane:
    role: control-plane
    distribution: kubeadm
    version: [version]
    block: kubeadmConfigSpec
    components:
      api-server: clusterConfiguration.apiServer.extraArgs
      controller-manager: clusterConfiguration.controllerManager.extraArgs
      scheduler: clusterConfiguration.scheduler.extraArgs
      kubelet/init: initConfiguration.nodeRegistration.kubeletExtraArgs
      kubelet/join: &join joinConfiguration.nodeRegistration.kubeletExtraArgs
    settings:
      podSubnet: { at: clusterConfiguration.networking.podSubnet, isGiven: true }
  KubeadmConfig:
    { role: bootstrap, distribution: kubeadm, components: { kubelet: *join } }

  RKE2ControlPlane:
    role: control-plane
    distribution: rke2
    version: [version, &old-rke2-version { apiVersions: [v1alpha1], at: agentConfig.version }]
    syntax: loose
    components:
      api-server: serverConfig.kubeAPIServer.extraArgs
      controller-manager: serverConfig.kubeControllerManager.extraArgs
      scheduler: serverConfig.kubeScheduler.extraArgs
      kubelet/control-plane: agentConfig.kubelet.extraArgs
    settings:
      name: { at: serverConfig.cloudProviderName }
      config: { at: serverConfig.cloudProviderConfigMap, isGiven: true }
      stubOff: { at: serverConfig.disableComponents.kubernetesComponents, holds: cloudController }
  RKE2Config:
    role: bootstrap
    distribution: rke2
    version: [*old-rke2-version]
    syntax: loose
    components: { kubelet: agentConfig.kubelet.extraArgs }

  KThreesControlPlane:
    role: control-plane
    distribution: k3s
    version: [kthreesConfigSpec.version, version]
    block: kthreesConfigSpec
    syntax: loose
    components:
      api-server: serverConfig.kubeAPIServerArg
      controller-manager: serverConfig.kubeControllerManagerArgs
      scheduler: serverConfig.kubeSchedulerArgs
      kubelet/control-plane: agentConfig.kubeletArgs
    settings:
      name: &k3s-name
        - &old-k3s
          apiVersions: [v1beta1]
          at: serverConfig.disableExternalCloudProvider
          default: false
          means: { true: "", false: external }
        - { at: serverConfig.cloudProviderName, default: external }
      stubOff:
        - { <<: *old-k3s, means: { true: false, false: true } }
        - { at: serverConfig.disableCloudController, default: true }
  KThreesConfig:
    role: bootstrap
    distribution: k3s
    version: [version]
    syntax: loose
    components: { kubelet: agentConfig.kubeletArgs }
    settings: { name: *k3s-name }

  # With `talos`, paths are in the machine configuration that the block's patches give. Each
  # further document stands there under its kind.
  TalosControlPlane:
    role: control-plane
    distribution: talos
    version: [version]
    talos: true
    block: controlPlaneConfig.controlplane
    firstBlock: controlPlaneConfig.init
    components:
      api-server:
        lists: [cluster.apiServer.extraArgs, KubeAPIServerConfig.extraArgs]
        image: [cluster.apiServer.image, KubeAPIServerConfig.image]
      controller-manager:
        lists: [cluster.controllerManager.extraArgs, KubeControllerManagerConfig.extraArgs]
        image: [cluster.controllerManager.image, KubeControllerManagerConfig.image]
      scheduler:
        lists: [cluster.scheduler.extraArgs, KubeSchedulerConfig.extraArgs]
        image: [cluster.scheduler.image, KubeSchedulerConfig.image]
      kubelet/control-plane: &talos-kubelet
        lists:
          - { at: machine.kubelet.extraConfig.featureGates, syntax: gates }
          - machine.kubelet.extraArgs
          - { at: KubeletConfig.config.featureGates, syntax: gates }
          - KubeletConfig.extraArgs
        image: [machine.kubelet.image, KubeletConfig.image]
    settings: &talos-settings
      external: { at: cluster.externalCloudProvider.enabled }
      bundled: { at: cluster.externalCloudProvider.manifests, isGiven: true }
      apiServerKey: { at: cluster.apiServer.extraArgs, isGiven: true }
      apiServerDocument: { at: KubeAPIServerConfig, isGiven: true }
      managerKey: { at: cluster.controllerManager.extraArgs, isGiven: true }
      managerDocument: { at: KubeControllerManagerConfig, isGiven: true }
      schedulerKey: { at: cluster.scheduler.extraArgs, isGiven: true }
      schedulerDocument: { at: KubeSchedulerConfig, isGiven: true }
      kubeletKey: { at: machine.kubelet.extraArgs, isGiven: true }
      kubeletDocument: { at: KubeletConfig, isGiven: true }
  TalosConfig:
    role: bootstrap
    distribution: talos
    talos: true
    components: { kubelet: *talos-kubelet }
    settings: *talos-settings

  KamajiControlPlane:
    role: control-plane
    distribution: kamaji
    version: [version]
    syntax: flags
    components:
      api-server: [apiServer.extraArgs, { at: admissionControllers, itemsOf: enable-admission-plugins }]
      controller-manager: { at: controllerManager.extraArgs, syntax: unique-flags }
      scheduler: scheduler.extraArgs
  TenantControlPlane.kamaji.clastix.io:
    role: control-plane
    distribution: kamaji
    version: [kubernetes.version]
    syntax: flags
    components:
      api-server:
        - controlPlane.deployment.extraArgs.apiServer
        - { at: kubernetes.admissionControllers, itemsOf: enable-admission-plugins }
      controller-manager: { at: controlPlane.deployment.extraArgs.controllerManager, syntax: unique-flags }
      scheduler: controlPlane.deployment.extraArgs.scheduler

  K0sControlPlane:
    role: control-plane
    distribution: k0s
    version: [version]
    block: k0sConfigSpec
    components: &k0s-controller
      api-server:
        - &k0s-gates { at: k0s.spec.featureGates, syntax: gates }
        - k0s.spec.api.extraArgs
        - { at: k0s.spec.api.rawArgs, syntax: flags }
      controller-manager:
        - *k0s-gates
        - { at: args, option: kube-controller-manager-extra-args }
        - k0s.spec.controllerManager.extraArgs
        - { at: k0s.spec.controllerManager.rawArgs, syntax: flags }
      scheduler:
        - *k0s-gates
        - k0s.spec.scheduler.extraArgs
        - { at: k0s.spec.scheduler.rawArgs, syntax: flags }
      kubelet/control-plane:
        onlyIf: worker
        lists: &k0s-kubelet { at: args, option: kubelet-extra-args }
    passesOn: &k0s-workers
      - *k0s-gates
      - { at: k0s.spec.workerProfiles, inProfile: values.featureGates, syntax: gates }
    settings: &k0s-settings
      worker: { at: args, holds: [--enable-worker, --single] }
      external: &k0s-external { at: args, holds: --enable-cloud-provider }
      profile: &k0s-profile { at: args, option: profile, default: default }
      stub: { at: args, holds: --enable-k0s-cloud-provider }
  K0sControllerConfig:
    { role: bootstrap, distribution: k0s, version: [version], components: *k0s-controller,
      passesOn: *k0s-workers, settings: *k0s-settings }
  K0smotronControlPlane: &k0smotron
    role: control-plane
    distribution: k0s
    version: [version]
    components:
      api-server:
        - &hosted-gates { at: k0sConfig.spec.featureGates, syntax: gates }
        - k0sConfig.spec.api.extraArgs
        - { at: k0sConfig.spec.api.rawArgs, syntax: flags }
      controller-manager:
        - *hosted-gates
        - { at: controllerPlaneFlags, option: kube-controller-manager-extra-args }
        - { at: controlPlaneFlags, option: kube-controller-manager-extra-args }
        - k0sConfig.spec.controllerManager.extraArgs
        - { at: k0sConfig.spec.controllerManager.rawArgs, syntax: flags }
      scheduler:
        - *hosted-gates
        - k0sConfig.spec.scheduler.extraArgs
        - { at: k0sConfig.spec.scheduler.rawArgs, syntax: flags }
    passesOn:
      - *hosted-gates
      - { at: k0sConfig.spec.workerProfiles, inProfile: values.featureGates, syntax: gates }
    settings:
      stub:
        - { apiVersions: [v1beta1], at: controllerPlaneFlags, holds: --enable-k0s-cloud-provider }
        - { at: controlPlaneFlags, holds: --enable-k0s-cloud-provider }
  Cluster.k0smotron.io: *k0smotron
  K0sWorkerConfig:
    role: bootstrap
    distribution: k0s
    version: [version]
    components: { kubelet: *k0s-kubelet }
    settings: { external: *k0s-external, profile: *k0s-profile }

  EKSConfig:
    role: bootstrap
    distribution: eks
    components: { kubelet: kubeletExtraArgs }
  NodeadmConfig:
    role: bootstrap
    distribution: eks
    components:
      kubelet: [{ at: kubelet.config.featureGates, syntax: gates }, { at: kubelet.flags, syntax: flags }]
  GKEConfig: { role: managed-bootstrap }

  # Plain kubeadm's documents, each under its kind.
  kubeadm/cluster:
    role: configuration
    distribution: kubeadm
    components:
      api-server: ClusterConfiguration.apiServer.extraArgs
      controller-manager: ClusterConfiguration.controllerManager.extraArgs
      scheduler: ClusterConfiguration.scheduler.extraArgs
    settings:
      podSubnet: { at: ClusterConfiguration.networking.podSubnet, isGiven: true }
  kubeadm/init:
    role: configuration
    distribution: kubeadm
    components:
      kubelet:
        - &kubelet-gates { at: KubeletConfiguration.featureGates, syntax: gates }
        - InitConfiguration.nodeRegistration.kubeletExtraArgs
  kubeadm/join:
    role: configuration
    distribution: kubeadm
    components:
      kubelet: [*kubelet-gates, JoinConfiguration.nodeRegistration.kubeletExtraArgs]

  # The configuration files of RKE2 and K3s, as Rancher writes them and as their Nodes show them.
  rke2/server:
    role: configuration
    distribution: rke2
    syntax: loose
    components: &server
      api-server: kube-apiserver-arg
      controller-manager: kube-controller-manager-arg
      scheduler: kube-scheduler-arg
      kubelet/control-plane: kubelet-arg
    settings:
      <<: &rke2-settings
        name: { at: cloud-provider-name }
        config: { at: cloud-provider-config, isGiven: true }
        externalIp: { at: node-external-ip, isGiven: true }
        os: { at: os }
      stubOff: &disabled { at: disable-cloud-controller }
  rke2/agent:
    { role: configuration, distribution: rke2, syntax: loose, components: &agent { kubelet: kubelet-arg },
      settings: *rke2-settings }
  k3s/server:
    { role: configuration, distribution: k3s, syntax: loose, components: *server, settings: { stubOff: *disabled } }
  k3s/agent: { role: configuration, distribution: k3s, syntax: loose, components: *agent }

  AWSManagedControlPlane: { role: managed-control-plane, provider: aws, version: [version] }
  AzureManagedControlPlane: { role: managed-control-plane, provider: azure, version: [version] }
  AzureASOManagedControlPlane: { role: managed-control-plane, provider: azure, version: [version] }
  GCPManagedControlPlane:
    { role: managed-control-plane, provider: gcp, version: [version, controlPlaneVersion] }
  # Its version is an OpenShift one.
  ROSAControlPlane: { role: managed-control-plane, provider: aws }

  AWSCluster: { role: infrastructure, provider: aws }
  AWSManagedCluster: { role: infrastructure, provider: aws }
  AzureCluster: { role: infrastructure, provider: azure }
  AzureManagedCluster: { role: infrastructure, provider: azure }
  AzureASOManagedCluster: { role: infrastructure, provider: azure }
  DOCluster: { role: infrastructure, provider: digitalocean }
  GCPCluster: { role: infrastructure, provider: gcp }
  GCPManagedCluster: { role: infrastructure, provider: gcp }
  HetznerCluster: { role: infrastructure, provider: hetzner }
  KubevirtCluster: { role: infrastructure, provider: kubevirt }
  NutanixCluster: { role: infrastructure, provider: nutanix }
  ROSACluster: { role: infrastructure, provider: aws }
  VSphereCluster: { role: infrastructure, provider: vsphere }
  LinodeCluster: { role: infrastructure, provider: linode }
  OCICluster: { role: infrastructure, provider: oracle }
  PacketCluster: { role: infrastructure, provider: equinix }
  ProxmoxCluster: { role: infrastructure, provider: proxmox }
  ScalewayCluster: { role: infrastructure, provider: scaleway }
  # Rancher's machine pools.
  Amazonec2Config: { role: infrastructure, provider: aws }
  AzureConfig: { role: infrastructure, provider: azure }
  DigitaloceanConfig: { role: infrastructure, provider: digitalocean }
  OpenstackConfig: { role: infrastructure, provider: openstack }
  VmwarevsphereConfig: { role: infrastructure, provider: vsphere }
  OpenStackCluster:
    role: infrastructure
    provider: openstack
    # `onByDefault`: the flag is on where its block is present but does not set it.
    loadBalancer:
      - { apiVersions: [v1alpha3, v1alpha4], flag: managedAPIServerLoadBalancer }
      - { apiVersions: [v1alpha5, v1alpha6, v1alpha7], flag: apiServerLoadBalancer.enabled }
      - { apiVersions: [v1beta1], flag: apiServerLoadBalancer.enabled, onByDefault: true }
      - { apiVersions: [v1beta2], flag: apiServer.managedLoadBalancer.enabled, onByDefault: true }
