# Two more clusters of the installation in fleet.yaml. Neither can upgrade or switch.
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata: { name: d2gx7p4nqm }
spec:
  humanReadableName: staging
  version: 1.28.14
  cloud: { dc: hetzner-fsn1, hetzner: {} }
status: { versions: { controlPlane: 1.28.14 } }
---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata: { name: m5bc8w2zkr }
spec:
  humanReadableName: archive
  version: 1.28.2
  cloud: { dc: openstack-otc, openstack: {} }
status: { versions: { controlPlane: 1.28.2 } }
