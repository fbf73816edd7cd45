# The gates and findings of every platform but KKP: Cluster API, kubeadm, Rancher and running
# clusters. With the kinds and the distributions, they make one table, as docs/rules.md describes.
format: ccm-gates/v1
platform: cluster-api

providers: [
  aks, alibaba, anexia, aws, azure, baremetal, bringyourown, digitalocean, edge, eks, equinix, fake,
  gcp, gke, hetzner, kubevirt, linode, nutanix, openstack, oracle, packet, proxmox, scaleway,
  vmwareclouddirector, vsphere,
]

gates:
  managed:
    - id: managed-control-plane
      when: { managedControlPlane: true }
      answer: true
      reason: the cloud runs the control plane, and the CCM with it
    - id: own-control-plane
      answer: false
      reason: the control plane runs on the cluster's own machines

  load-balancer-service:
    - id: load-balancer-on
      when: { loadBalancerFlag: true }
      answer: true
      reason: the API server gets a load balancer from the cloud's service
    - id: load-balancer-off
      providers: [openstack]
      answer: false
      reason: the API server's load balancer is off, so the cloud need not have that service
    - id: other-provider
      answer: false
      reason: only the OpenStack provider depends on a separate load-balancer service

  starts:
    - id: fatal-flag
      when: { componentFails: true }
      answer: false
      reason: a cloud setting stops a component from starting
      remedy: make the edits that the `will-not-start` findings give
    - id: cloud-sets-flags
      when: { managed: true }
      answer: true
      reason: the cloud sets the control plane's flags, and no cloud setting stops a worker
    - id: no-fatal-flag
      answer: true
      reason: no cloud setting stops any component

tests:
  - { gate: starts, when: { componentFails: true }, answer: false }
  - { gate: starts, when: { componentFails: false }, answer: true }
  - { gate: load-balancer-service, when: { loadBalancerFlag: false }, answer: false }

# Causes come before what they lead to, since `doctor` leads with the first error.
findings:
  ccm-release-broken:
    severity: error
    about: ccm
    summary: The CCM's release is known not to work
    cases:
      - when: { releaseBroken: true, valuesHidden: true }
        message: &broken "{ccm} runs a {provider} CCM that does not work: {cause}"
        remedy: "{fix}, unless its values that are out of sight name another image"
      - when: { releaseBroken: true }
        message: *broken
        remedy: "{fix}"

  ccm-cannot-schedule:
    severity: error
    about: ccm
    summary: No Node can ever take the CCM's pod
    cases:
      - when: { keptOffByTaint: true }
        message: >-
          {ccm} does not tolerate the taint node.cloudprovider.kubernetes.io/uninitialized, which
          every Node has until this very CCM runs
        remedy: >-
          give it the toleration `{ key: node.cloudprovider.kubernetes.io/uninitialized, operator:
          Exists }`
      - when: { selectsNoNode: true }
        message: no Node has the label {label} as {ccm} requires it
        remedy: make its nodeSelector and affinity match what `kubectl get nodes --show-labels` prints, values included
      - when: { wantsRoleValue: true }
        message: "{ccm} wants a value in the label {label}, which the control plane leaves empty"
        remedy: 'select `{label}: ""`'
      - when: { wantsOtherRoleValue: true }
        message: "{ccm} wants another value in the label {label} than the control plane's, which is `{value}`"
        remedy: 'select `{label}: "{value}"`'
      - when: { wantsAbsentRole: true }
        message: "{ccm} requires the label {label}, which the control plane does not get at {server}"
        remedy: select the role label that it does get; from Kubernetes 1.20 that is node-role.kubernetes.io/control-plane
      - when: { keptOffByClusterApi: true }
        message: >-
          {ccm} can run only on workers, and does not tolerate node.cluster.x-k8s.io/uninitialized,
          which Cluster API lifts only once this CCM has given them a providerID
        remedy: "give it the toleration `{ key: node.cluster.x-k8s.io/uninitialized, operator: Exists }`"
      - when: { lacksToleration: true }
        message: "{ccm} does not tolerate the taint {taint}, which the Nodes that it selects have"
        remedy: "give it the toleration `{ key: {taint}, operator: Exists }`"
      - when: { unschedulable: true }
        message: the scheduler finds no Node for the pods of {ccm}
        remedy: "`kubectl describe pod` gives its reason, such as a port that is taken or too little room"

  ccm-missing:
    severity: error
    about: nodes
    summary: Nodes wait for a CCM, and none is installed
    cases:
      - when: { nodesTainted: true, ccmAbsent: true, live: false }
        message: >-
          the kubelets wait for a CCM, and none is in the input. One in another namespace is seen only
          if the dump was made with -A
        remedy: &install >-
          install your cloud's cloud-controller-manager; it lifts the taint by itself
      - when: { nodesTainted: true, ccmAbsent: true }
        message: the kubelets wait for a CCM, and none is among the cluster's pods and workloads
        remedy: *install

  ccm-not-running:
    severity: error
    about: pods
    summary: A CCM is installed, but keeps crashing or has no ready pod
    cases:
      - when: { ccmDown: true, causeKnown: true }
        message: "{ccm} {trouble}: {cause}"
        remedy: "{fix}"
      - when: { ccmDown: true, hasLog: true, nodesStuck: true, ccmUsesClusterDNS: true }
        message: &dns-deadlock >-
          {ccm} {trouble}, and by its dnsPolicy it resolves names through the cluster's DNS, which
          waits for the CCM
        remedy: "set `dnsPolicy: Default` in the CCM's pod spec; if that is not enough, read {log}"
      - when: { ccmDown: true, podSeen: false, nodesStuck: true, ccmUsesClusterDNS: true }
        message: *dns-deadlock
        remedy: "set `dnsPolicy: Default` in the CCM's pod spec"
      - when: { ccmDown: true, hasLog: true }
        message: "{ccm} {trouble}"
        remedy: read the last error in {log}
      - when: { ccmDown: true }
        message: "{ccm} {trouble}, and the input shows none that has started"
        remedy: "`kubectl describe` on it and on its pods says what they wait for"

  node-uninitialized:
    severity: error
    about: nodes
    summary: Nodes still have the taint that only a CCM lifts
    cases:
      - when: { nodesStuck: true, ccmAbsent: true }
        message: &stuck the taint node.cloudprovider.kubernetes.io/uninitialized is still on {stuck}
        remedy: *install
      - when: { nodesStuck: true, ccmFaulty: true }
        message: *stuck
        remedy: mend the CCM, as its own finding says; it then lifts the taint by itself
      - when: { nodesStuck: true, noNodeController: true, cloudRunsCcm: false }
        message: >-
          the taint node.cloudprovider.kubernetes.io/uninitialized is still on {stuck}, and no CCM in
          sight runs the node controller
        remedy: >-
          add `cloud-node` to the --controllers of {ccm}, or install the program that is to initialize
          the Nodes, such as Azure's node manager
      - when: { nodesStuck: true, causeKnown: true }
        message: "the taint node.cloudprovider.kubernetes.io/uninitialized is still on {stuck}: {cause}"
        remedy: "{fix}"
      - when: { nodesStuck: true, ccmUsesClusterDNS: true, noInternalIP: true }
        message: >-
          the taint node.cloudprovider.kubernetes.io/uninitialized is still on {stuck}. By its
          dnsPolicy, {ccm} resolves names through the cluster's DNS, which waits for the CCM. The
          Nodes have no InternalIP either, so a CNI that needs one waits too
        remedy: "set `dnsPolicy: Default` and `hostNetwork: true` in the CCM's pod spec"
      - when: { nodesStuck: true, ccmUsesClusterDNS: true }
        message: >-
          the taint node.cloudprovider.kubernetes.io/uninitialized is still on {stuck}. By its
          dnsPolicy, {ccm} resolves names through the cluster's DNS, which waits for the CCM
        remedy: "set `dnsPolicy: Default` in the CCM's pod spec"
      - when: { nodesStuck: true, hasLog: true, noInternalIP: true }
        message: >-
          the taint node.cloudprovider.kubernetes.io/uninitialized is still on {stuck}. Until the
          CCM acts they have no InternalIP, so a CCM that needs the CNI, or a Service, waits for ever
        remedy: >-
          read the last error in {log}; if the CCM cannot reach the API server or the cloud, give the
          kubelets --node-ip. Leave the taint to the CCM, which also sets the providerID
      - when: { nodesStuck: true, hasLog: true }
        message: *stuck
        remedy: read the last error in {log}. Leave the taint to the CCM, which also sets the providerID
      - when: { nodesStuck: true, ccmSeen: true }
        message: *stuck
        remedy: >-
          no pod of {ccm} is seen to have started: look again once one has. Leave the taint to the
          CCM, which also sets the providerID
      - when: { nodesStuck: true, cloudRunsCcm: true }
        message: *stuck
        remedy: the cloud runs the CCM, so replace these Nodes, or ask its support
      - when: { nodesStuck: true }
        message: *stuck
        remedy: >-
          find out whether a CCM runs for this cluster; the input shows none. Leave the taint to the
          CCM, which also sets the providerID

  node-without-route:
    severity: error
    about: network
    summary: The CCM has made no route to some Nodes
    cases:
      - when: { routesMissing: true, causeKnown: true }
        message: "there is no route to the pods of {unrouted}: {cause}"
        remedy: "{fix}"
      - when: { routesMissing: true }
        message: there is no route to the pods of {unrouted}
        remedy: >-
          read these Nodes' FailedToCreateRoute events. If your CNI does the routing, give the CCM
          --configure-cloud-routes=false

  load-balancer-stuck:
    severity: warning
    about: network
    summary: A Service gets no load balancer, or one with no Node behind it
    cases:
      - when: { servicesStuck: true, causeKnown: true }
        message: "no load balancer serves {services}: {cause}"
        remedy: "{fix}"
      - when: { servicesStuck: true }
        message: no load balancer serves {services}
        remedy: "`kubectl describe service` has the cloud's answer; if it has no event, no CCM runs the service controller"

  will-not-start:
    severity: error
    about: component
    summary: A cloud setting stops a component from starting
    cases:
      - when: { failsNow: true }
        message: "{component} will not start at {version} with {flags}"
        remedy: "{edits}"

  may-not-start:
    severity: error
    about: component
    summary: A cloud setting is fatal at some versions, and the component's own is not known
    cases:
      - when: { mayFail: true, loose: true }
        message: "{component} will not start at {version} if it gets {flags}, which is fatal from {failsFrom} on"
        remedy: "{edits}"
      - when: { mayFail: true }
        message: "{component} will not start from {failsFrom} on with {flags}, and its version is not given"
        remedy: "{edits}; or, if it runs an older version, name that with --target-version"

  fails-on-upgrade:
    severity: warning
    about: component
    summary: A cloud setting will stop a component from starting at a later minor
    cases:
      - when: { failsNow: false, mayFail: false, failsEver: true }
        message: "{component} will not start from {failsFrom} on with {flags}"
        remedy: "before {failsFrom}, {edits}"

  loose-setting:
    severity: warning
    about: component
    summary: A text outside any cluster's objects has a cloud setting that is fatal at some version
    cases:
      - when: { loose: true, mayFail: false }
        message: "{component} will not start from {failsFrom} on if it gets {flags}"
        remedy: "before {failsFrom}, {edits}"

  kubelets-disagree:
    severity: warning
    about: cluster
    summary: The kubelets of one cluster differ in --cloud-provider
    cases:
      - when: { kubeletsDisagree: true, running: false }
        message: "the kubelets differ in --cloud-provider: {kubelets}"
        remedy: give every kubelet the same cloud-provider, unless a migration is under way

  kubelet-not-external:
    severity: warning
    about: cluster
    summary: The cluster is set up for a CCM, but no kubelet waits for one
    cases:
      - when: { kubeletsNotExternal: true, ccmSeen: true, running: false }
        message: it has a CCM, but no kubelet is external, so the CCM initializes no Node
        remedy: &kubelets-external give every kubelet cloud-provider=external before its Node joins
      - when: { kubeletsNotExternal: true, managerExternal: true, running: false }
        message: its controller manager is external, but no kubelet is, so no CCM initializes its Nodes
        remedy: *kubelets-external

  ccm-selects-nothing:
    severity: warning
    about: cluster
    summary: An add-on holds the CCM that a cluster lacks, but selects no Cluster
    cases:
      - when: { kubeletExternal: true, ccmSeen: false, ownCcm: false, ccmElsewhere: false, addonIdle: true }
        message: its kubelets wait for a CCM, and {addon} holds one but selects no Cluster
        remedy: make the Cluster's labels match the add-on's clusterSelector

  ccm-not-seen:
    severity: note
    about: cluster
    summary: Kubelets wait for a CCM, and none is in the input
    cases:
      - when: { ccmSeen: false, ownCcm: false, addonsHidden: true }
        message: "its CCM is unknown: some add-ons, or their ConfigMaps, may not be read"
        remedy: allow ClusterResourceSets and HelmChartProxies to be listed, and ConfigMaps to be read
      - when: { kubeletExternal: true, ccmSeen: false, ownCcm: false, ccmElsewhere: false, running: false }
        message: >-
          no CCM of this cluster is in the input, and its Nodes stay unusable until one is installed
        remedy: if something else installs it, nothing; `ccm-check doctor` checks the running cluster

  two-cloud-controllers:
    severity: warning
    about: ccm
    summary: Another cloud controller runs beside the CCM
    cases:
      - when: { stubOn: true }
        message: >-
          {ccm} runs beside the distribution's own CCM, which may give Nodes its providerID first
        remedy: >-
          turn the distribution's off: `disable-cloud-controller`; in Cluster API, `cloudController`
          under RKE2's disableComponents, or K3s's `disableCloudController`
      - when: { besideInTree: true }
        message: "{ccm} runs beside an in-tree controller manager, and both act on the cloud"
        remedy: >-
          set the controller manager's cloud-provider to external, or give both
          --enable-leader-migration while you migrate

  ccm-version-skew:
    severity: warning
    about: ccm
    summary: The CCM is newer than the API server, or two minors older
    cases:
      - when: { tooOldForServer: true, atTarget: true }
        message: "{ccm} is built for Kubernetes {builtFor}, and will be more than a minor behind the API server at {server}"
        remedy: &follows >-
          let the CCM follow the control plane, a minor at a time, up to its release for {server}. It
          must never go first
      - when: { newerThanServer: true, atTarget: true }
        message: "{ccm} is built for Kubernetes {builtFor}, and must not be newer than the API server, at {server}"
        remedy: *follows
      - when: { newerThanServer: true }
        message: "{ccm} is built for Kubernetes {builtFor}, and must not be newer than the API server, at {server}"
        remedy: &matching use the {provider} CCM's release for Kubernetes {server}
      - when: { tooOldForServer: true }
        message: "{ccm} is built for Kubernetes {builtFor}, more than a minor behind the API server, at {server}"
        remedy: *matching

  cluster-name-default:
    severity: warning
    about: ccm
    summary: OpenStack's CCM runs under the default cluster name
    cases:
      - providers: [openstack]
        when: { defaultClusterName: true }
        message: >-
          {ccm} has the default --cluster-name, so clusters in one project take over and delete each
          other's load balancers
        remedy: >-
          give it a --cluster-name of its own. On a cluster that has load balancers, a change can
          orphan them: from v1.30.0 the CCM renames only those whose ID the Service records

  provider-id-wrong:
    severity: warning
    about: nodes
    summary: Nodes have no providerID, or one that the CCM cannot read
    cases:
      - when: { ccmSeen: true, providerIDWrong: true, stubProviderID: true }
        message: the cloud's providerID is missing on {misidentified}; the distribution's own CCM came first
        remedy: >-
          turn the distribution's CCM off, then replace these Nodes: a providerID cannot be changed
      - when: { ccmSeen: true, providerIDWrong: true, foreignProviderID: true }
        message: "{ccm} cannot read the providerID of {misidentified}"
        remedy: >-
          take the provider-id out of their kubelets' flags, or give it the cloud's form, then replace
          these Nodes: a providerID cannot be changed
      - when: { ccmSeen: true, providerIDWrong: true }
        message: >-
          there is no providerID on {misidentified}: they joined without cloud-provider=external, or
          their taint was removed by hand
        remedy: >-
          give their kubelets cloud-provider=external, then drain and delete each Node so that it
          registers anew

  csi-driver-missing:
    severity: error
    about: volumes
    summary: In-tree volumes need a CSI driver that is not installed
    cases:
      - when: { volumesBound: true }
        message: >-
          from Kubernetes {from}, {source} works only through the CSI driver {driver}, which is not
          installed; that affects {volumes}
        remedy: &driver install {driver}; the volumes and their classes then work as they are

  storage-class-broken:
    severity: warning
    about: volumes
    summary: The default StorageClass needs a CSI driver that is not installed
    cases:
      - when: { defaultClass: true }
        message: >-
          from Kubernetes {from}, the default StorageClass `{class}` provisions only through the CSI
          driver {driver}, which is not installed
        remedy: *driver

  kubernetes-unknown:
    severity: warning
    about: cluster
    summary: A cluster's Kubernetes is newer than the rules
    cases:
      - when: { pastHistory: true }
        message: it has Kubernetes {version}, and the rules know the cloud settings only through {newestKnown}
        remedy: &newer update ccm-check, or give it a history of Kubernetes that reaches that far

  undecided:
    severity: error
    about: cluster
    summary: An answer turns on something that the input lacks
    cases:
      - when: { targetPastHistory: true }
        message: &unknown "the flags are unknown for {missing}"
        remedy: *newer
      - when: { undecided: true, clusterApi: true }
        message: *unknown
        remedy: >-
          add any missing object to the input, fill in any variable, or check the objects that
          Cluster API generated, with --live; read other flags by hand
      - when: { undecided: true }
        message: *unknown
        remedy: add what is missing to the input, and fill in any variable; read other flags by hand

  load-balancer-unknown:
    severity: warning
    about: cluster
    summary: Whether the cloud's load-balancer service is needed cannot be read
    cases:
      - when: { loadBalancerUnknown: true }
        message: "whether the load-balancer service is needed is unknown: {loadBalancer}"
        remedy: add the rendered infrastructure object to the input

  not-checked:
    severity: error
    about: orphan
    summary: A control plane or worker belongs to no Cluster in the input
    cases:
      - message: no one Cluster in the input uses this object, so its flags were not checked
        remedy: add its Cluster to the input

  not-rendered:
    severity: error
    about: unit
    summary: A chart or a kustomization bears on clusters, and was not built
    cases:
      - { message: "its clusters were not checked: {cause}", remedy: "{remedy}" }

# The flags that each distribution adds by itself. The derived setting `stub` says that it runs a
# CCM which knows no cloud, and `bundled` that it installs a real one.
distributions:
  kubeadm:
    inherited: [clusterPods]
    # It keeps their order from 1.36, and in those patches of four minors that got the change too.
    sorts: "< 1.32"
    maySort: 1.32 - 1.35
    implies:
      - { components: &manager [controller-manager], when: { podSubnet: true }, flags: allocate-node-cidrs }
      - { components: *manager, when: { clusterPods: true }, flags: allocate-node-cidrs }

  rke2:
    inherited: [name, stubOff]
    derived:
      provider:
        - { when: { name: &bundled [rancher-vsphere, harvester] }, is: external }
        - { when: { name: ovirt }, version: ">= 1.36", is: external }
        - { when: { name: aws }, version: "~1.29.11 || ~1.30.7 || >= 1.31.3", is: "" }
        - { is: "{name}" }
      bundled:
        - { when: { name: *bundled }, is: true }
      stub:
        - { when: { stubOff: true }, is: false }
        - { when: { name: *bundled }, is: false }
        - { when: { name: "" }, is: true }
        - { version: ">= 1.36", is: true }
    implies:
      - &allocates { components: *manager, flags: allocate-node-cidrs }
      - &named
        components: [controller-manager, kubelet]
        unless: { provider: "" }
        flags: "cloud-provider={provider}"
        by: name
        edit: &name-external >-
          set the name to external, but first install the provider's CSI driver, and then its
          external CCM
      - { <<: *named, components: [api-server], version: "< 1.33", flags: ["cloud-provider={provider}", cloud-config] }
      - { <<: *named, components: *manager, flags: cloud-config }
      - { <<: *named, components: &kubelet [kubelet], version: "< 1.34", flags: cloud-config }
      - <<: *named
        components: *kubelet
        when: { os: windows }
        version: "1.34.1 - 1.34.3 || 1.35.0"
        flags: cloud-config
        edit: keep the name, but use another patch of RKE2 on Windows
      - &stub { components: *kubelet, when: { stub: true }, flags: cloud-provider=external }
      - components: *kubelet
        when: { config: true, name: "" }
        refuses: a cloud config but no cloud provider name, which RKE2 refuses
        by: config
        edit: remove it, or name the cloud provider too
      - components: *kubelet
        when: { externalIp: true }
        unless: { name: "" }
        refuses: node-external-ip beside a cloud provider name, which RKE2 refuses
        by: externalIp
        edit: remove it

  k3s:
    inherited: [stubOff]
    derived:
      stub:
        - { unless: { stubOff: true }, is: true }
    implies:
      - *allocates
      - *stub
      # Cluster API's K3s provider appends this.
      - components: [controller-manager, kubelet]
        unless: { name: "" }
        flags: "cloud-provider={name}"
        wins: true
        by: name
        edit: *name-external

  talos:
    implies:
      - *allocates
      - { components: [api-server, controller-manager], when: { external: true }, version: "< 1.33",
          flags: cloud-provider=external, by: external }
      - &switched { components: *kubelet, when: { external: true }, flags: cloud-provider=external, by: external }
      - &both-forms
        components: [api-server]
        when: { apiServerKey: true, apiServerDocument: true }
        refuses: both its old key and its own document, which Talos refuses
        by: apiServerKey
        edit: move what it holds into the component's own document
      - { <<: *both-forms, components: *manager, when: { managerKey: true, managerDocument: true }, by: managerKey }
      - { <<: *both-forms, components: [scheduler], when: { schedulerKey: true, schedulerDocument: true }, by: schedulerKey }
      - { <<: *both-forms, components: *kubelet, when: { kubeletKey: true, kubeletDocument: true }, by: kubeletKey }

  k0s: { implies: [*allocates, *switched] }

  kamaji: { implies: [*allocates] }

  # Amazon's node image; a custom one may differ.
  eks:
    implies:
      - { components: *kubelet, version: "< 1.26", flags: cloud-provider=aws }
      - { components: *kubelet, version: ">= 1.26", flags: cloud-provider=external }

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
