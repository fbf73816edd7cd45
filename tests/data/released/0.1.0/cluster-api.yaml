# Cluster API's kinds, gates and findings. The format is described in docs/rules.md.
format: ccm-gates/v1
platform: cluster-api

# Each entry serves the kind's `Template` too. Paths are below `spec`, or `spec.template.spec`.
kinds:
  KubeadmControlPlane: { role: kubeadm-control-plane, version: [version] }
  KubeadmConfig: { role: kubeadm-bootstrap }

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
  OpenStackCluster:
    role: infrastructure
    provider: openstack
    # `onByDefault`: the flag is on where its block is present but does not set it.
    loadBalancer:
      - { apiVersions: [v1alpha3, v1alpha4], flag: managedAPIServerLoadBalancer }
      - { apiVersions: [v1alpha5, v1alpha6, v1alpha7], flag: apiServerLoadBalancer.enabled }
      - { apiVersions: [v1beta1], flag: apiServerLoadBalancer.enabled, onByDefault: true }
      - { apiVersions: [v1beta2], flag: apiServer.managedLoadBalancer.enabled, onByDefault: true }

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
      reason: a cloud flag stops a component from starting
      remedy: make the edits that the `will-not-start` findings give
    - id: cloud-sets-flags
      when: { managed: true }
      answer: true
      reason: the cloud sets the flags of a managed cluster
    - id: no-fatal-flag
      answer: true
      reason: no cloud flag is fatal for any component

findings:
  will-not-start:
    severity: error
    about: component
    summary: A cloud flag stops a component from starting
    cases:
      - when: { failsNow: true }
        message: "{component} will not start at {version} with {flags}"
        remedy: "{edits}"

  fails-on-upgrade:
    severity: warning
    about: component
    summary: A cloud flag will stop a component from starting at a later minor
    cases:
      - when: { failsNow: false, failsEver: true }
        message: "{component} will not start from {failsFrom} on with {flags}"
        remedy: "before {failsFrom}, {edits}"

  kubelets-disagree:
    severity: warning
    about: cluster
    summary: The kubelets of one cluster differ in --cloud-provider
    cases:
      - when: { kubeletsDisagree: true }
        message: "the kubelets differ in --cloud-provider: {kubelets}"
        remedy: give every kubelet the same cloud-provider, unless a migration is under way

  undecided:
    severity: error
    about: cluster
    summary: An answer turns on something that the input lacks
    cases:
      - when: { undecided: true }
        message: "the flags are unknown for {missing}"
        remedy: >-
          add any missing object to the input, render any variable, or check the objects that
          Cluster API generated (`ccm-check check --live`); read the flags of other kinds by hand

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
      - message: no Cluster in the input uses this object, so its flags were not checked
        remedy: add its Cluster to the input
