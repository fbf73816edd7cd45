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

