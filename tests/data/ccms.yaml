# Each case: changes to a healthy cluster of 1.33 that runs OpenStack's CCM, and the findings of
# `doctor`. A change is a merge patch for an object, or `null` to leave it out. Model-labelled.

- { finds: [] }
- { ccm: null, finds: [] }
- { ccm: null, node: &tainted { spec: { providerID: null, taints: [{ key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule }] } },
    finds: [ccm-missing, node-uninitialized] }
- { ccm: null, api: null, node: *tainted, finds: [node-uninitialized] }
- { node: { <<: *tainted, status: { conditions: [{ type: Ready, status: Unknown }] } }, finds: [] }
- { node: { <<: *tainted, metadata: { deletionTimestamp: "2026-01-01T00:00:00Z" } }, finds: [] }
- { node: { spec: { providerID: "k3s://a" } }, finds: [provider-id-wrong] }
- { node: { spec: { providerID: "openstack:///1" } }, finds: [] }
- { node: { spec: { providerID: "aws:///a/i-1" } }, finds: [provider-id-wrong] }
- { node: *tainted, pod: { tolerations: null }, finds: [ccm-cannot-schedule, node-uninitialized] }
- { node: *tainted, pod: { tolerations: null, nodeName: a }, finds: [node-uninitialized] }
- { node: *tainted, pod: { tolerations: null }, container: { image: mcr.microsoft.com/oss/kubernetes/azure-cloud-controller-manager:v1.33.0 },
    finds: [node-uninitialized] }
- { pod: { nodeSelector: { role: other } }, finds: [ccm-cannot-schedule] }
- { ccm: { status: { numberReady: 0 } }, finds: [ccm-not-running] }
- { container: { args: [--cluster-name, kubernetes] }, finds: [cluster-name-default] }
- { container: { args: ["--cluster-name=$(NAME)"], env: [{ name: NAME, value: kubernetes }] }, finds: [cluster-name-default] }
- { container: { args: ["--cluster-name=$(NAME)"], env: [{ name: NAME, valueFrom: {} }] }, finds: [] }
- { container: { image: mirror.example.org/a/openstack-cloud-controller-manager:v1.32.0 }, finds: [] }
- { container: { image: k8scloudprovider/openstack-cloud-controller-manager:v1.31.0 }, finds: [ccm-version-skew] }
- { container: { image: registry.k8s.io/cloud-provider-gcp/cloud-controller-manager:v34.0.0 }, finds: [ccm-version-skew] }
- { container: { image: scaleway/scaleway-cloud-controller-manager:v0.30.0 }, finds: [ccm-version-skew] }
- { container: { image: ghcr.io/oracle/cloud-provider-oci:v1.25.0, command: [/usr/local/bin/oci-cloud-controller-manager] }, finds: [] }
- { container: { image: "k8scloudprovider/openstack-cloud-controller-manager@sha256:00" }, finds: [] }
- { container: { image: hetznercloud/hcloud-cloud-controller-manager:v1.35.0 }, finds: [] }
- { container: { image: hetznercloud/hcloud-cloud-controller-manager:v1.30.0 }, finds: [ccm-release-broken] }
- { container: { image: hetznercloud/hcloud-cloud-controller-manager }, finds: [ccm-release-broken] }
- { ccm: { metadata: { namespace: tenant } }, container: { args: [--kubeconfig=/a] }, finds: [] }
- { api: null, node: &k3s { metadata: { annotations: { k3s.io/node-args: '["server"]' } } }, finds: [two-cloud-controllers] }
- { api: null, ccm: null, node: { <<: *k3s, spec: { providerID: "k3s://a" } }, finds: [] }
- { api: null, node: { metadata: { annotations: { k3s.io/node-args: '["server","--disable-cloud-controller","--kube-apiserver-arg","cloud-provider=external"]' } } },
    finds: [will-not-start] }
- { api: { metadata: { uid: "1" }, spec: &fatal { containers: [{ image: "kube-apiserver:v1.33.0", command: [kube-apiserver, --cloud-provider, external] }] } },
    finds: [] }
- { api: { spec: *fatal }, finds: [will-not-start] }
- { volume: &cinder { spec: { cinder: {} }, status: { phase: Bound } }, finds: [] }
- { volume: *cinder, drivers: {}, finds: [csi-driver-missing] }
- { volume: *cinder, drivers: { spec: { drivers: [{ name: cinder.csi.openstack.org }] } }, finds: [] }
- { class: { provisioner: kubernetes.io/cinder }, drivers: {}, finds: [storage-class-broken] }
