# The cloud settings that stop a Kubernetes component from starting. They are read from the
# Kubernetes source, its release notes and feature-gate pages, and KEP-2395, and are held to runs of
# the real binaries. The format is described in docs/rules.md.
format: ccm-gates/v1
platform: kubernetes
knownFrom: "1.25"
knownThrough: "1.37"

fatal:
  # In-tree providers, in the kubelet and the controller manager.
  - components: &consumers [controller-manager, kubelet]
    flag: cloud-provider
    is: [openstack]
    from: "1.26"
    edit: &go-external >-
      set cloud-provider to external, but first install the provider's CSI driver, and then its
      external CCM
  - { components: *consumers, flag: cloud-provider, is: [aws], from: "1.27", edit: *go-external }
  - components: *consumers
    flag: cloud-provider
    is: [azure, gce, vsphere]
    unlessOff: &providers DisableCloudProviders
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
    isNot: &ever-valid ["", external, aws, azure, gce, openstack, vsphere]
    from: "1.25"
    edit: *go-external

  # The API server, which does not validate the value before 1.29.
  - components: &api-server [api-server]
    flag: cloud-provider
    isNot: ["", external, azure, gce, vsphere]
    from: "1.29"
  - components: *api-server
    flag: cloud-provider
    is: *in-tree
    unlessOff: &both-gates [*providers, DisableKubeletCloudCredentialProviders]
    from: "1.29"
  - { components: *api-server, flag: cloud-provider, is: [azure, vsphere], from: "1.30" }
  - { components: *api-server, flag: cloud-provider, is: [gce], from: "1.31" }
  - { components: *api-server, gate: *both-gates, gateIs: false, with: { cloud-provider: external }, from: "1.29" }

  # Flags that are gone, or never were.
  - { components: [kubelet], flag: azure-container-registry-config, from: "1.30",
      edit: "remove azure-container-registry-config, and pull from ACR with acr-credential-provider" }
  - { components: [api-server, controller-manager], flag: cloud-provider-gce-lb-src-cidrs, from: "1.31" }
  - { components: *api-server, flag: cloud-provider-gce-l7lb-src-cidrs, from: "1.31" }
  - { components: *api-server, flag: cloud-provider, from: "1.33" }
  - { components: *api-server, flag: cloud-config, from: "1.33" }
  - { components: [kubelet], flag: cloud-config, from: "1.34" }
  - { components: &manager [controller-manager], flag: concurrent-service-syncs, from: "1.37" }
  - { components: [scheduler], flag: cloud-provider, from: "1.20" }
  - { components: [scheduler], flag: cloud-config, from: "1.20" }

  # An admission plugin that is gone.
  - { components: *api-server, flag: enable-admission-plugins, item: PersistentVolumeLabel, from: "1.31",
      edit: remove PersistentVolumeLabel from enable-admission-plugins }
  - { components: *api-server, flag: disable-admission-plugins, item: PersistentVolumeLabel, from: "1.31",
      edit: remove PersistentVolumeLabel from disable-admission-plugins }

  # The controller manager looks this name up as it does an in-tree provider, until 1.32 ignores it.
  - &volume-plugin
    components: *manager
    flag: external-cloud-volume-plugin
    with: { cloud-provider: external }
    through: "1.31"
    is: [openstack]
    from: "1.26"
  - { <<: *volume-plugin, is: [aws], from: "1.27" }
  - { <<: *volume-plugin, is: [azure, gce, vsphere], unlessOff: *providers, from: "1.29" }
  - { <<: *volume-plugin, is: [azure, vsphere], from: "1.30" }
  - { <<: *volume-plugin, is: [gce], from: "1.31" }
  - { <<: *volume-plugin, is: null, isNot: *ever-valid, from: "1.25" }

  # Fatal in 1.29, the oldest binary that it was tried on, and perhaps before.
  - components: *manager
    flag: cidr-allocator-type
    is: [CloudAllocator]
    with: { allocate-node-cidrs: true }
    without: { cloud-provider: *in-tree }
    from: "1.29"
    edit: set cidr-allocator-type to RangeAllocator, or let the CCM allocate the nodes' ranges

  # Feature gates are locked on, then deleted.
  - { components: &all [api-server, controller-manager, scheduler, kubelet],
      gate: *both-gates, gateIs: false, from: "1.31" }
  - { components: *all, gate: *both-gates, from: "1.33" }
  - { components: *all, gate: CSIMigrationOpenStack, gateIs: false, from: "1.24" }
  - { components: *all, gate: CSIMigrationOpenStack, from: "1.26" }
  - { components: *all, gate: &csi [CSIMigration, CSIMigrationAWS, CSIMigrationAzureDisk], gateIs: false, from: "1.25" }
  - { components: *all, gate: *csi, from: "1.27" }
  - { components: *all, gate: CSIMigrationGCE, gateIs: false, from: "1.25" }
  - { components: *all, gate: [CSIMigrationGCE, KubeletCredentialProviders], from: "1.28" }
  - { components: *all, gate: KubeletCredentialProviders, gateIs: false, from: "1.26" }
  - { components: *all, gate: [CSIMigrationvSphere, CSIMigrationAzureFile], gateIs: false, from: "1.27" }
  - { components: *all, gate: CSIMigrationvSphere, from: "1.29" }
  - { components: *all, gate: CSIMigrationAzureFile, from: "1.30" }
  - components: *all
    gate:
      - InTreePluginAWSUnregister
      - InTreePluginAzureDiskUnregister
      - InTreePluginAzureFileUnregister
      - InTreePluginGCEUnregister
      - InTreePluginOpenStackUnregister
      - InTreePluginvSphereUnregister
      - InTreePluginRBDUnregister
      - CSIMigrationRBD
    from: "1.31"
  - { components: *all, gate: &nodes [CloudDualStackNodeIPs, StableLoadBalancerNodeSet], gateIs: false, from: "1.30" }
  - { components: *all, gate: *nodes, from: "1.32" }
  - { components: *all, gate: CSIMigrationPortworx, gateIs: false, from: "1.33" }
  - { components: *all, gate: [CSIMigrationPortworx, InTreePluginPortworxUnregister], from: "1.36" }

# The words by which a setting is found in any text, and told whose it is. The settings themselves
# are those of the rows above.
search:
  # Names are compared in lower case, without `-` and `_`.
  components:
    kubelet: [kubelet]
    api-server: [kubeapi, apiserver]
    controller-manager: [kubecontroller, controllermanager]
    scheduler: [scheduler]
  # Their flags look like a component's. Those of the second list count only as whole words.
  otherPrograms: [cloudcontroller, cloudnodemanager, autoscal, cinder, karpenter, machinecontroller, kubeproxy, etcd]
  otherProgramWords: [ccm, occm, hccm, cpi, csi]
  # A setting without dashes counts below a key that ends in one of the first, and none of the second.
  argumentKeys: [arg, args, arguments, flags, opts, options, command, gates, plugins]
  labelKeys: [label, selector]
  # After one of these, a line only talks of a flag.
  prose: [the, has, when, should, was, must, will, please]
  cleanUp: [grep, regexp, assert, msg, description]
  # A condition with one of these in it may be what keeps a setting from harm.
  versionWords: [version, semver, minor]
  # Two more names for the kubelet's provider. The second counts only if some path shows Kubespray.
  rke2Name: cloud-provider-name
  kubesprayVariable: cloud_provider
  kubesprayPaths: [kubespray, group_vars/k8s_cluster, group_vars/k8s-cluster]
  skippedFolders: [.git, node_modules, vendor, third_party, .terraform, doc, docs, testdata, fixtures]
  # Documents, logs, lock files, Terraform's state, and the source of programs.
  skippedExtensions: [
    md, markdown, mdx, rst, adoc, asciidoc, txt, org, tex, html, htm, ipynb, pdf, svg, csv, drawio,
    log, lock, sum, tfstate, backup,
    go, py, rb, rs, js, jsx, mjs, cjs, ts, tsx, java, kt, scala, cs, c, h, cc, cpp, php, swift, css,
    png, jpg, jpeg, gif, ico, woff, woff2,
  ]
