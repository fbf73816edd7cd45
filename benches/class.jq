# 5,000 clusters of one ClusterClass with 200 patches, each of which has a condition and a template.
def object($group; $kind; $name; $spec): {apiVersion: "\($group)cluster.x-k8s.io/v1beta1", kind: $kind, metadata: {name: $name}, spec: $spec};
def template: {apiVersion: "controlplane.cluster.x-k8s.io/v1beta1", kind: "KubeadmControlPlaneTemplate"};
def patch($n): {
    name: "patch-\($n)", enabledIf: "{{ semverCompare \">= 1.\(25 + $n % 10)\" .builtin.controlPlane.version }}",
    definitions: [{selector: (template + {matchResources: {controlPlane: true}}), jsonPatches: [{
        op: "add", valueFrom: {template: "{{ .region }}-\($n)"},
        path: "/spec/template/spec/kubeadmConfigSpec/clusterConfiguration/apiServer/extraArgs/\(if $n % 20 == 0 then "cloud-config" else "flag-\($n)" end)"}]}]};
{apiVersion: "v1", kind: "List", items: [
    object(""; "ClusterClass"; "class"; {controlPlane: {ref: (template + {name: "plane"})}, variables: [{name: "region"}], patches: [patch(range(200))]}),
    object("controlplane."; "KubeadmControlPlaneTemplate"; "plane"; {template: {spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: {}}}}}}}),
    (range(5000) | object(""; "Cluster"; "c\(.)"; {topology: {class: "class", version: "v1.\(29 + . % 4).\(. % 7)", variables: [{name: "region", value: "r\(.)"}]}}))
]}
