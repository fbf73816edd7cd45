# The cloud-controller-managers (CCMs) that are known, and the CSI drivers that took over in-tree
# volumes. Read from each project's manifests, charts and docs. The format is in docs/rules.md.
format: ccm-gates/v1
platform: ccm

# An image matches by whole trailing path segments, never by its host, since mirrors are common.
ccms:
  - provider: aws
    images:
      - provider-aws/cloud-controller-manager
      - k8s-staging-provider-aws/cloud-controller-manager
      - amazon/cloud-controller-manager
    tags: { scheme: 1.N }
    chart:
      name: aws-cloud-controller-manager
      versions: { 0.0.7: 1.23.0-alpha.0, 0.0.8: 1.27.1, 0.0.9: 1.33.0, 0.0.10: 1.34.0, 0.0.11: 1.35.0 }
  - provider: azure
    images: [azure-cloud-controller-manager]
    tags: { scheme: 1.N, from: "1.23", earlier: { "0.7": "1.20", "1.0": "1.21", "1.1": "1.22" } }
    chart: { name: cloud-provider-azure }
    # Its node manager, which tolerates every taint, initializes the Nodes.
    liftsTaint: false
  - provider: gcp
    flag: gce
    images:
      - cloud-provider-gcp/cloud-controller-manager
      - k8scloudprovidergcp/cloud-controller-manager
      - k8s-staging-cloud-provider-gcp/cloud-controller-manager
    tags: { scheme: "N", from: "20.0" }
  - provider: openstack
    images: [openstack-cloud-controller-manager]
    tags: { scheme: 1.N, from: "1.12" }
    chart: { name: openstack-cloud-controller-manager, sharesMinor: ">= 2.27.0-0, < 3" }
  - provider: vsphere
    images:
      - cloud-provider-vsphere
      - cloud-provider-vsphere/cpi/release/manager
      - hardened-cloud-provider-vsphere
      - mirrored-cloud-provider-vsphere
      - mirrored-cloud-provider-vsphere-cpi-release-manager
    tags: { scheme: 1.N, from: "1.18" }
    chart: { name: vsphere-cpi, sharesMinor: ">= 1.18.0-0, < 2" }
  - provider: vsphere
    chart: { name: rancher-vsphere-cpi }
  # Its tags look like Kubernetes' minors, but are unrelated.
  - provider: hetzner
    flag: hcloud
    images: [hetznercloud/hcloud-cloud-controller-manager]
    chart: { name: hcloud-cloud-controller-manager }
    broken:
      versions: "<= 1.30.0"
      tags: [latest]
      cause: >-
        releases up to v1.30.0 crash, since Hetzner's API dropped a field on 2026-07-01, and the tag
        `latest` was deleted
      fix: use v1.30.1 or later
  # Others' builds, with releases of their own.
  - { provider: hetzner, images: [hcloud-cloud-controller-manager, hetzner-cloud-controller-manager] }
  - { provider: digitalocean, images: [digitalocean-cloud-controller-manager] }
  - { provider: kubevirt, images: [kubevirt-cloud-controller-manager] }
  - provider: nutanix
    images: [cloud-provider-nutanix/controller]
    chart: { name: nutanix-cloud-provider }
  - provider: oracle
    flag: oci
    images: [cloud-provider-oci, oci-cloud-controller-manager]
    # Its CSI driver has the same image.
    notWithCommand: oci-csi
    tags: { scheme: 1.N, from: "1.19", mayBeOlder: true }
  - { provider: linode, images: [linode-cloud-controller-manager], chart: { name: ccm-linode } }
  - { provider: scaleway, images: [scaleway-cloud-controller-manager], tags: { scheme: 0.N, from: "0.18" } }
  - provider: proxmox
    images: [proxmox-cloud-controller-manager]
    chart: { name: proxmox-cloud-controller-manager }
  - provider: equinix
    flag: equinixmetal
    images: [cloud-provider-equinix-metal, packet-ccm]
    chart: { name: cloud-provider-equinix-metal }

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
