# The cloud flags that stop a Kubernetes component from starting. Both platforms use this history.
# It is read from the Kubernetes source and release notes, and KEP-2395.
knownFrom: "1.25"
knownThrough: "1.36"

# Each provider's name for --cloud-provider while it was in-tree.
inTree: { aws: aws, azure: azure, gcp: gce, openstack: openstack, vsphere: vsphere }
external: external

# A row is fatal from its minor on, for a component that meets all its conditions:
#   flag         the flag is given; with `is` or `isNot`, its value is or is not among those
#   gate         this feature gate is named; with `gateIs`, it has that value
#   unlessOff    not all of these feature gates are set to false
fatal:
  # In-tree providers, in the kubelet and the controller manager.
  - components: &consumers [controller-manager, kubelet]
    flag: cloud-provider
    is: [openstack]
    from: "1.26"
    edit: &go-external set cloud-provider to external, and run the provider's external CCM
  - { components: *consumers, flag: cloud-provider, is: [aws], from: "1.27", edit: *go-external }
  - components: *consumers
    flag: cloud-provider
    is: [azure, gce, vsphere]
    unlessOff: [&providers DisableCloudProviders]
    from: "1.29"
    edit: *go-external
  - { components: *consumers, flag: cloud-provider, is: [azure, vsphere], from: "1.30", edit: *go-external }
  - { components: *consumers, flag: cloud-provider, is: [gce], from: "1.31", edit: *go-external }
  - components: *consumers
    flag: cloud-provider
    is: &in-tree [aws, azure, gce, openstack, vsphere]
    gate: *providers
    gateIs: true
    from: "1.22"
    edit: *go-external
  # Fatal in 1.25, the oldest source that was read, and perhaps before.
  - components: *consumers
    flag: cloud-provider
    isNot: ["", external, aws, azure, gce, openstack, vsphere]
    from: "1.25"
    edit: *go-external

  # The API server, which does not validate the value before 1.29.
  - components: &api-server [api-server]
    flag: cloud-provider
    isNot: ["", external, azure, gce, vsphere]
    from: "1.29"
    edit: &drop-provider remove cloud-provider
  - components: *api-server
    flag: cloud-provider
    is: *in-tree
    unlessOff: [*providers, &credentials DisableKubeletCloudCredentialProviders]
    from: "1.29"
    edit: *drop-provider
  - { components: *api-server, flag: cloud-provider, is: [azure, vsphere], from: "1.30", edit: *drop-provider }
  - { components: *api-server, flag: cloud-provider, is: [gce], from: "1.31", edit: *drop-provider }
  - components: *api-server
    flag: cloud-provider
    is: [external]
    gate: *providers
    gateIs: false
    from: "1.29"
    edit: &drop-providers-gate remove DisableCloudProviders from feature-gates
  - components: *api-server
    flag: cloud-provider
    is: [external]
    gate: *credentials
    gateIs: false
    from: "1.29"
    edit: &drop-credentials-gate remove DisableKubeletCloudCredentialProviders from feature-gates

  # Flags that are gone.
  - { components: *api-server, flag: cloud-provider, from: "1.33", edit: *drop-provider }
  - { components: *api-server, flag: cloud-config, from: "1.33", edit: &drop-config remove cloud-config }
  - { components: [kubelet], flag: cloud-config, from: "1.34", edit: *drop-config }

  # The feature gates are locked on, then deleted.
  - components: &all [api-server, controller-manager, kubelet]
    gate: *providers
    gateIs: false
    from: "1.31"
    edit: *drop-providers-gate
  - { components: *all, gate: *credentials, gateIs: false, from: "1.31", edit: *drop-credentials-gate }
  - { components: *all, gate: *providers, from: "1.33", edit: *drop-providers-gate }
  - { components: *all, gate: *credentials, from: "1.33", edit: *drop-credentials-gate }
