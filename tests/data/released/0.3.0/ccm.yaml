# The cloud-controller-managers (CCMs) that are known, and the CSI drivers that took over in-tree
# volumes. Read from each project's manifests, charts and docs. The format is in docs/rules.md.
format: ccm-gates/v1
platform: ccm

# An image matches by whole trailing path segments, never by its host, since mirrors are common.
ccms:
  - provider: aws
    providerIDs: aws
    images:
      - provider-aws/cloud-controller-manager
      - k8s-staging-provider-aws/cloud-controller-manager
      - amazon/cloud-controller-manager
    tags: { scheme: 1.N }
    chart:
      name: aws-cloud-controller-manager
      versions: { 0.0.6: 1.23.0-alpha.0, 0.0.7: 1.23.0-alpha.0, 0.0.8: 1.27.1, 0.0.9: 1.33.0, 0.0.10: 1.34.0, 0.0.11: 1.35.0 }
    url: { repository: kubernetes/cloud-provider-aws, file: existing-cluster/base, hasVersion: false }
  - provider: azure
    images: [azure-cloud-controller-manager]
    tags: { scheme: 1.N, from: "1.23", earlier: { "0.7": "1.20", "1.0": "1.21", "1.1": "1.22" } }
    chart: { name: cloud-provider-azure, tag: cloudControllerManager.imageTag, image: cloudControllerManager.imageName }
    # Its node manager, which tolerates every taint, initializes the Nodes.
    liftsTaint: false
  - { provider: azure, images: [azure-cloud-node-manager], commands: [cloud-node-manager, azure-cloud-node-manager] }
  - provider: gcp
    providerIDs: gce
    flag: gce
    images:
      - cloud-provider-gcp/cloud-controller-manager
      - k8scloudprovidergcp/cloud-controller-manager
      - k8s-staging-cloud-provider-gcp/cloud-controller-manager
    tags: { scheme: "N", from: "20.0" }
  - provider: openstack
    providerIDs: openstack
    images: [openstack-cloud-controller-manager]
    tags: { scheme: 1.N, from: "1.12" }
    chart:
      name: openstack-cloud-controller-manager
      # From 2.28, an alpha carries the minor before.
      sharesMinor: ">= 2.24.0-0, < 2.28.0-0 || >= 2.28.0, < 3"
      versions: { 1.2.0: "1.23", 1.3.0: "1.24", 1.4.0: "1.25" }
    url: { repository: kubernetes/cloud-provider-openstack, file: openstack-cloud-controller-manager-ds.yaml }
  - provider: vsphere
    images:
      - cloud-provider-vsphere
      - cloud-provider-vsphere/cpi/release/manager
      - hardened-cloud-provider-vsphere
      - mirrored-cloud-provider-vsphere
      - mirrored-cloud-provider-vsphere-cpi-release-manager
    tags: { scheme: 1.N, from: "1.18" }
    chart: { name: vsphere-cpi, equal: ">= 1.23.1", tag: daemonset.tag, image: daemonset.image }
    url: { repository: kubernetes/cloud-provider-vsphere, file: vsphere-cloud-controller-manager.yaml }
    broken:
      registry: gcr.io/cloud-provider-vsphere/
      charts: "<= 1.30.0"
      urls: "< 1.28"
      cause: its image is in the registry gcr.io/cloud-provider-vsphere, which was deleted
      fix: >-
        use the image registry.k8s.io/cloud-pv-vsphere/cloud-provider-vsphere, which starts at v1.28.0,
        or a chart after 1.30.0; for an older cluster, use a mirror
  - provider: vsphere
    chart: { name: rancher-vsphere-cpi, tag: cloudControllerManager.tag, image: cloudControllerManager.repository }
  # Its tags look like Kubernetes' minors, but are unrelated.
  - provider: hetzner
    flag: hcloud
    providerIDs: [hcloud, hrobot]
    images: [hetznercloud/hcloud-cloud-controller-manager]
    chart: { name: hcloud-cloud-controller-manager, equal: ">= 1.16" }
    url: { repository: hetznercloud/hcloud-cloud-controller-manager, file: /ccm }
    broken: &hetzner
      versions: &hetzner-broken "<= 1.30.0"
      charts: *hetzner-broken
      urls: *hetzner-broken
      tags: [latest]
      cause: >-
        releases up to v1.30.0 crash, since Hetzner's API dropped a field on 2026-07-01, and the tag
        `latest` was deleted
      fix: use v1.30.1 or later
  # Syself's chart of Hetzner's own image, at v1.12 or v1.13.
  - provider: hetzner
    chart: { name: ccm-hcloud }
    broken: { <<: *hetzner, charts: "*", fix: "use Hetzner's own chart, at 1.30.1 or later" }
  # Syself's fork has the same fault, under numbers of its own.
  - provider: hetzner
    images: [syself/hetzner-cloud-controller-manager]
    providerIDs: [hcloud, hrobot]
    chart: { name: ccm-hetzner, equal: ">= 2.0.1" }
    broken:
      versions: "<= 2.0.3"
      charts: "<= 2.0.3"
      cause: Syself's releases up to v2.0.3 crash, since Hetzner's API dropped a field on 2026-07-01
      fix: use v2.0.4 or later
  # Others' builds, with releases of their own.
  - { provider: hetzner, images: [hcloud-cloud-controller-manager, hetzner-cloud-controller-manager] }
  - provider: digitalocean
    providerIDs: digitalocean
    images: [digitalocean-cloud-controller-manager]
    url: { repository: digitalocean/digitalocean-cloud-controller-manager, file: releases/ }
  - { provider: kubevirt, images: [kubevirt-cloud-controller-manager] }
  - provider: nutanix
    images: [cloud-provider-nutanix/controller]
    chart: { name: nutanix-cloud-provider }
  - provider: oracle
    flag: oci
    images: [cloud-provider-oci, oci-cloud-controller-manager]
    url: { repository: oracle/oci-cloud-controller-manager, file: /oci-cloud-controller-manager.yaml }
    # Its CSI driver has the same image.
    notWithCommand: oci-csi
    tags: { scheme: 1.N, from: "1.19", mayBeOlder: true }
  - { provider: linode, images: [linode-cloud-controller-manager], chart: { name: ccm-linode, equal: "*" } }
  - { provider: scaleway, images: [scaleway-cloud-controller-manager], tags: { scheme: 0.N, from: "0.18" } }
  - provider: proxmox
    images: [proxmox-cloud-controller-manager]
    chart: { name: proxmox-cloud-controller-manager, versions: { 0.2.28: 0.13.1 } }
  - provider: equinix
    flag: equinixmetal
    images: [cloud-provider-equinix-metal, packet-ccm]
    commands: cloud-provider-equinix-metal
    chart: { name: cloud-provider-equinix-metal }
    broken: { always: true, cause: Equinix Metal ended on 2026-06-30, fix: move the cluster to another cloud }
  - provider: talos
    images: [talos-cloud-controller-manager]
    chart: { name: talos-cloud-controller-manager, versions: { 0.5.4: 1.12.0 } }
    url: { repository: siderolabs/talos-cloud-controller-manager, file: docs/deploy/cloud-controller-manager }
  - provider: vultr
    providerIDs: vultr
    images: [vultr-cloud-controller-manager]
    url: { repository: vultr/vultr-cloud-controller-manager, file: releases/ }
  - provider: harvester
    providerIDs: harvester
    images: [harvester-cloud-provider]
    commands: harvester-cloud-provider
    chart: { name: harvester-cloud-provider, versions: { 0.2.15: 0.2.8 } }
  - provider: outscale
    flag: osc
    providerIDs: aws
    images: [cloud-provider-osc]
    chart: { name: osc-cloud-controller-manager }
  - provider: cloudstack
    flag: external-cloudstack
    images: [cloudstack-kubernetes-provider]
    commands: cloudstack-ccm
  - provider: vmwareclouddirector
    flag: vmware-cloud-director
    providerIDs: vmware-cloud-director
    images: [cloud-provider-for-cloud-director]
    commands: cloud-provider-for-cloud-director
  - { provider: exoscale, images: [exoscale/cloud-controller-manager], providerIDs: exoscale }
  - { provider: cloudscale, images: [cloudscale-cloud-controller-manager], providerIDs: cloudscale }
  - { provider: alibaba, flag: alicloud, images: [acs/cloud-controller-manager-amd64, acs/cloud-controller-manager] }

# What installs a chart. An empty kind stands for a file that has none. Values come strongest first.
installers:
  - kinds: HelmRelease
    chart: spec.chart.spec.chart
    version: spec.chart.spec.version
    values: spec.values
    hiddenValues: spec.valuesFrom
  - kinds: OCIRepository
    chart: spec.url
    version: [spec.ref.digest, spec.ref.semver, spec.ref.tag]
    valuesObject: { kind: HelmRelease, name: spec.chartRef.name, values: spec.values, hiddenValues: spec.valuesFrom }
  # Flux's and cattle's, which K3s and RKE2 install.
  - kinds: HelmChart
    chart: spec.chart
    version: spec.version
    values: [spec.set, spec.values, spec.valuesContent]
    hiddenValues: [spec.valuesSecrets, spec.valuesFiles]
    valuesObject: { kind: HelmChartConfig, name: metadata.name, values: [spec.values, spec.valuesContent] }
  - kinds: [Application, ApplicationSet]
    each: [spec.source, spec.sources, spec.template.spec.source, spec.template.spec.sources]
    chart: chart
    version: targetRevision
    values: [helm.parameters, helm.valuesObject, helm.values]
    hiddenValues: helm.valueFiles
  - { kinds: HelmChartProxy, chart: spec.chartName, version: spec.version, values: spec.valuesTemplate }
  # Chart.yaml
  - { kinds: "", each: dependencies, chart: name, version: version, valuesFile: values.yaml }
  - kinds: ["", Kustomization, Component]
    each: helmCharts
    chart: name
    version: version
    values: valuesInline
    hiddenValues: [valuesFile, additionalValuesFiles]
  # helmfile
  - { kinds: "", each: releases, chart: chart, version: version, values: set, hiddenValues: values }
  # Fleet
  - { kinds: "", each: helm, chart: chart, version: version, values: values, hiddenValues: [valuesFiles, valuesFrom] }
  # Sveltos
  - { kinds: [ClusterProfile, Profile], each: spec.helmCharts, chart: chartName, version: chartVersion, values: values, hiddenValues: valuesFrom }
  # k0s
  - { kinds: ClusterConfig, each: spec.extensions.helm.charts, chart: chartname, version: version, values: values }

# The role labels and NoSchedule taints of a control plane's Nodes. The first row that holds counts.
controlPlaneNodes:
  - { distributions: kubeadm, version: "< 1.20", labels: &master node-role.kubernetes.io/master, taints: *master }
  - distributions: kubeadm
    version: "< 1.24"
    labels: &both [*master, &control-plane node-role.kubernetes.io/control-plane]
    taints: *master
  - { distributions: kubeadm, version: "< 1.25", labels: *control-plane, taints: *both }
  - { distributions: [kubeadm, talos], version: ">= 1.26", labels: *control-plane, taints: *control-plane }
  - { distributions: kubeadm, version: "1.25", labels: *control-plane, taints: *control-plane }
  - { distributions: [kubeadm, talos], labels: *control-plane, perhaps: *master }
  - { distributions: [k3s, rke2], version: "< 1.34", labels: *both, value: "true" }
  # Nodes that were upgraded keep the old label.
  - { distributions: [k3s, rke2], labels: *control-plane, value: "true", perhaps: *master }
  - { distributions: k0s, version: "< 1.33", labels: *control-plane, value: "true", taints: *master }
  - { distributions: k0s, version: ">= 1.33", labels: *control-plane, value: "true", taints: *control-plane }

# Cluster API's providers of these kinds lift the taint themselves.
needNoCcm: [DockerCluster, DevCluster]

# A distribution's own CCM, which knows no cloud, and the providerID that it gives.
stubs: { images: [rke2-cloud-provider], providerIDs: [k3s, rke2] }

# How a Node shows that the cloud runs its control plane: by a label's prefix, or in its version.
managed:
  - { name: EKS, provider: aws, label: eks.amazonaws.com/, version: -eks- }
  - { name: GKE, provider: gcp, label: cloud.google.com/gke-nodepool, version: -gke. }
  - { name: AKS, provider: azure, label: kubernetes.azure.com/cluster }
  - { name: DOKS, provider: digitalocean, label: doks.digitalocean.com/ }
  - { name: OKE, provider: oracle, label: oci.oraclecloud.com/fault-domain }

# From `from` on, these volumes and their classes work only through the driver.
volumes:
  - { source: cinder, provisioner: kubernetes.io/cinder, driver: cinder.csi.openstack.org, from: "1.21" }
  - { source: awsElasticBlockStore, provisioner: kubernetes.io/aws-ebs, driver: ebs.csi.aws.com, from: "1.23" }
  - { source: gcePersistentDisk, provisioner: kubernetes.io/gce-pd, driver: pd.csi.storage.gke.io, from: "1.23" }
  - { source: azureDisk, provisioner: kubernetes.io/azure-disk, driver: disk.csi.azure.com, from: "1.23" }
  - { source: azureFile, provisioner: kubernetes.io/azure-file, driver: file.csi.azure.com, from: "1.24" }
  - { source: vsphereVolume, provisioner: kubernetes.io/vsphere-volume, driver: csi.vsphere.vmware.com, from: "1.25" }

# Why a CCM fails. Of a log, the last line that matches any row counts, and for it the first row.
# A state is why a container waits, FailedMount, FailedCreate, or NoTargets. What `lasts` is given no time.
causes:
  - cause: config-missing
    states: [CreateContainerConfigError, FailedMount]
    lines: Couldn't open cloud provider configuration
    lasts: true
    means: its cloud configuration or its credentials are missing
    remedy: create the Secret, ConfigMap or file that its pod names, in the pod's own namespace
  - &image
    cause: image
    states: [ImagePullBackOff, InvalidImageName]
    lasts: true
    means: its image cannot be pulled
    remedy: mend the image's name and tag, or let the Node reach its registry
  # The first failure may be a passing one.
  - { <<: *image, states: ErrImagePull, lasts: false }
  - cause: no-pod
    states: FailedCreate
    lasts: true
    means: its controller may not create a pod
    remedy: >-
      create its ServiceAccount if that is missing; otherwise `kubectl describe` on it names the quota
      or the policy that refuses the pod
  - cause: rbac
    lines: "is forbidden: User"
    means: the API server forbids it something that it needs
    remedy: apply the roles and bindings of its release, for the ServiceAccount that it runs as
  - cause: api-unreachable
    lines: unable to load configmap based request-header-client-ca-file
    means: it cannot reach the API server at its Service's address
    remedy: >-
      give the control plane's kubelets --node-ip, so that kube-proxy and the CNI can start, or set
      KUBERNETES_SERVICE_HOST in the CCM's pod to the API server's own address
  - cause: dns
    lines: ["dial tcp: lookup", no such host]
    means: it cannot resolve a name
    remedy: "set `dnsPolicy: Default` in its pod spec, since the cluster's DNS waits for the CCM; then check the cloud's URL"
  - cause: port-taken
    lines: address already in use
    means: its port is taken on the Node
    remedy: stop the other CCM on that Node, or give this one another --secure-port
  - cause: credentials
    lines: [Authentication failed, NotAuthorizedOrNotFound, not authorized to perform]
    means: the cloud refuses its credentials
    remedy: mend the credentials in its Secret, or their rights in the cloud, then restart its pods
  - cause: node-ip
    lines: [provided node ip, failed to get node address from cloud provider that matches ip, failed to find kubelet node IP]
    means: a kubelet's --node-ip is not one of its machine's addresses in the cloud
    remedy: give the kubelet an address that the cloud knows, or tell the CCM of the network that has this one
  - cause: provider-id
    lines: [expected prefixes, missing prefix]
    means: a Node's providerID is empty, or not this cloud's
    remedy: give the kubelet cloud-provider=external and no provider-id of another form, then replace the Node
  - cause: machine-not-found
    lines: [instance not found, no matching server found, No VM found]
    means: the cloud knows no machine by a Node's name or ID
    remedy: make the Node's name that of its machine, and check that the CCM looks in the right project and region
  - cause: no-targets
    states: NoTargets
    means: every Node is excluded from load balancers
    remedy: add a worker, or take that label off the Nodes that are to serve
  - cause: cloud-settings
    lines: [no ClusterID found, could not find any suitable subnets, provider could not be initialized]
    means: its settings do not fit what the cloud has
    remedy: mend the network, subnet, region or cluster tag that it names there
