# A small KKP installation, cut down to the fields that ccm-check reads.
apiVersion: kubermatic.k8c.io/v1
kind: KubermaticConfiguration
metadata: { name: kubermatic, namespace: kubermatic }
spec: {}
status: { kubermaticVersion: v2.26.13 }
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata: { name: europe, namespace: kubermatic }
spec:
  datacenters:
    aws-frankfurt: { spec: { aws: { region: eu-central-1 } } }
    azure-west: { spec: { azure: { location: westeurope } } }
    hetzner-fsn1: { spec: { hetzner: { datacenter: fsn1-dc14 } } }
    openstack-own: { spec: { openstack: { authURL: "https://keystone.example.org:5000/v3" } } }
    openstack-otc: { spec: { openstack: { authURL: "https://iam.eu-de.otc.t-systems.com/v3" } } }
    vsphere-basement: { spec: { vsphere: { endpoint: "https://vcenter.example.org" } } }
---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata: { name: k7wq2m9xpd }
spec:
  humanReadableName: shop
  version: 1.30.5
  cloud: { dc: aws-frankfurt, aws: {} }
  features: { externalCloudProvider: true, ccmClusterName: true }
status: { versions: { controlPlane: 1.30.5 } }
---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata: { name: t4zn8c5rbh }
spec:
  humanReadableName: billing
  version: 1.28.14
  cloud: { dc: azure-west, azure: {} }
status: { versions: { controlPlane: 1.28.14 } }
---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata:
  name: v9hd3j6sfl
  annotations:
    ccm-migration.k8c.io/migration-needed: ""
    csi-migration.k8c.io/migration-needed: ""
spec:
  humanReadableName: intranet
  version: 1.28.9
  cloud: { dc: vsphere-basement, vsphere: {} }
  features: { externalCloudProvider: true, vsphereCSIClusterID: true }
status: { versions: { controlPlane: 1.28.9 } }
---
# Not created yet, so it is judged as KKP would store it.
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata: { name: research }
spec:
  humanReadableName: research
  version: 1.31.8
  cloud: { dc: openstack-own, openstack: {} }
