# Lets `ccm-check doctor --live` name causes and judge load balancers. Apply it beside role.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: ccm-doctor-causes }
rules:
  - { apiGroups: [""], resources: [pods, services, events], verbs: [list] }
  - { apiGroups: [""], resources: [pods, pods/log], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: ccm-doctor-causes }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ccm-doctor-causes }
subjects: [{ kind: Group, name: ccm-doctor }]
