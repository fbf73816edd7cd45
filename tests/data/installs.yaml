# Each case: some files, the CCMs that `check` lists for them, and its findings. Model-labelled.

- why: A range is broken only if all of it is
  files:
    a.yaml: { apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: { chart: { spec: { chart: hcloud-cloud-controller-manager, version: ">= 1.20, < 1.30" } } } }
    b.yaml: { apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: { chart: { spec: { chart: hcloud-cloud-controller-manager, version: "1.*" } } } }
    c.yaml: { apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: { chart: { spec: { chart: hcloud-cloud-controller-manager } } } }
  ccms: [hetzner, hetzner, hetzner]
  finds: [ccm-release-broken]
- why: The values of the release that refers to it name a tag
  files:
    source.yaml: &source
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: OCIRepository
      metadata: { name: cloud }
      spec: { url: "oci://example.org/charts/hcloud-cloud-controller-manager", ref: { tag: 1.20.0 } }
    release.yaml: { apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: { chartRef: { name: cloud }, values: { image: { tag: v1.31.0 } } } }
  ccms: [hetzner 1.31.0]
- { why: Without them it is the chart's own, files: { source.yaml: *source }, ccms: [hetzner 1.20.0], finds: [ccm-release-broken] }
- why: Argo CD's parameters outweigh its values
  files:
    app.yaml:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      spec:
        sources:
          - chart: hcloud-cloud-controller-manager
            targetRevision: 1.31.0
            helm: { parameters: [{ name: image.tag, value: v1.25.0 }], values: "image: { tag: v1.32.0 }" }
  ccms: [hetzner 1.25.0]
  finds: [ccm-release-broken]
- why: An archive has its version in its name
  files:
    a.yaml: { apiVersion: helm.cattle.io/v1, kind: HelmChart, spec: { chart: "https://example.org/ccm-hetzner-2.0.3.tgz" } }
  ccms: [hetzner 2.0.3]
  finds: [ccm-release-broken]
- why: A dependency's values name a mirror of the deleted registry
  files:
    Chart.yaml: { apiVersion: v2, name: ours, dependencies: [{ name: vsphere-cpi, version: 1.27.0 }] }
    values.yaml: { vsphere-cpi: { daemonset: { image: mirror.example.org/cloud-provider-vsphere/cpi/release/manager } } }
  ccms: [vsphere]
- why: A tag alone leaves the image in the deleted registry
  files:
    kustomization.yaml: { helmCharts: [{ name: vsphere-cpi, version: 1.27.0, valuesInline: { daemonset: { tag: v1.28.0 } } }] }
  ccms: [vsphere 1.28.0]
  finds: [ccm-release-broken]
- why: OpenStack's charts, at both ends
  files:
    kustomization.yaml:
      helmCharts:
        - { name: openstack-cloud-controller-manager, version: 2.24.0 }
    Chart.yaml: { dependencies: [{ name: openstack-cloud-controller-manager, version: 2.29.0-alpha.1 }] }
  ccms: [openstack, openstack 1.24]
- why: URLs and images in any text, but not in comments
  files:
    main.tf: |
      # https://github.com/hetznercloud/hcloud-cloud-controller-manager/releases/download/v1.9.0/ccm.yaml
      a = "https://github.com/hetznercloud/hcloud-cloud-controller-manager/releases/latest/download/ccm.yaml"
      b = "https://github.com/hetznercloud/hcloud-cloud-controller-manager/releases/download/${var.tag}/ccm.yaml"
      c = "https://raw.githubusercontent.com/kubernetes/cloud-provider-vsphere/master/releases/v1.27/vsphere-cloud-controller-manager.yaml"
      d = "registry.k8s.io/provider-aws/cloud-controller-manager:v1.33.0"
      e = "https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/1"
  ccms: [hetzner, hetzner, vsphere 1.27, aws 1.33.0]
  finds: [ccm-release-broken]
- why: A CCM alone must tolerate the taint
  files:
    ccm.yaml: &bare
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: { name: cloud }
      spec: { selector: {}, template: { spec: { containers: [{ image: own/build, command: [/bin/vultr-cloud-controller-manager] }] } } }
  ccms: [vultr]
  finds: [ccm-cannot-schedule]
- why: Unless an overlay patches its scheduling
  files:
    ccm.yaml: *bare
    patch.yaml: { apiVersion: apps/v1, kind: DaemonSet, metadata: { name: cloud }, spec: { template: { spec: { tolerations: [] } } } }
  ccms: [vultr]
- why: Or it leaves the Nodes to another
  files:
    ccm.yaml:
      <<: *bare
      spec: { selector: {}, template: { spec: { containers: [{ image: talos-cloud-controller-manager, args: [--controllers=node-csr-approval] }] } } }
  ccms: [talos]
