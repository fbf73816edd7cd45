# All that `ccm-check doctor --live` needs. Bind the group `ccm-doctor`, or name your own subjects.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: ccm-doctor }
rules:
  - { apiGroups: [""], resources: [nodes, persistentvolumes], verbs: [list] }
  - { apiGroups: [apps], resources: [deployments, daemonsets], verbs: [list] }
  - { apiGroups: [storage.k8s.io], resources: [storageclasses, csinodes, csidrivers], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: ccm-doctor, namespace: kube-system }
rules:
  - { apiGroups: [""], resources: [pods], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: ccm-doctor }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ccm-doctor }
subjects: [{ kind: Group, name: ccm-doctor }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: ccm-doctor, namespace: kube-system }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: ccm-doctor }
subjects: [{ kind: Group, name: ccm-doctor }]
