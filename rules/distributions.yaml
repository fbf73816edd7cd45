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

