# A cluster at Kubernetes' limit: 5,000 Nodes, of which 3,000 are stuck, 30,000 pods and 20,000 volumes.
def meta($name): {name: $name, uid: "uid-\($name)", creationTimestamp: "2026-01-01T00:00:00Z", resourceVersion: "1"};
def conditions($types): [$types[] | {type: ., status: "True", reason: "Fine", message: "all is as it should be",
    lastHeartbeatTime: "2026-02-01T00:00:00Z", lastTransitionTime: "2026-01-01T00:00:00Z"}];
def node($n): {
    apiVersion: "v1", kind: "Node",
    metadata: (meta("node-\($n)") + {labels: ([range(12) | {"example.org/label-\(.)": "value-\($n)"}] | add)}),
    spec: (if $n < 3000 then {taints: [{key: "node.cloudprovider.kubernetes.io/uninitialized", value: "true", effect: "NoSchedule"}]}
        else {providerID: "aws:///zone/i-\($n)"} end),
    status: {
        addresses: [{type: "InternalIP", address: "10.0.0.1"}, {type: "Hostname", address: "node-\($n)"}],
        conditions: conditions(["MemoryPressure", "DiskPressure", "PIDPressure", "Ready"]),
        images: [range(25) | {names: ["example.org/image-\(.)@sha256:\("0" * 64)", "example.org/image-\(.):v1"], sizeBytes: 1e8}],
        nodeInfo: {kubeletVersion: "v1.32.3", osImage: "Linux", architecture: "amd64"}}};
def pod($n): {
    apiVersion: "v1", kind: "Pod",
    metadata: (meta("pod-\($n)") + {namespace: "kube-system", labels: {app: "agent", revision: "7"}}),
    spec: {
        nodeName: "node-\($n % 5000)", tolerations: [{operator: "Exists"}],
        containers: [range(2) | {name: "agent-\(.)", image: "example.org/agent:v1", args: ["--port=80", "--verbose"],
            env: [range(6) | {name: "SETTING_\(.)", value: "value"}], resources: {requests: {cpu: "100m", memory: "64Mi"}},
            volumeMounts: [range(3) | {name: "volume-\(.)", mountPath: "/mnt/\(.)"}]}],
        volumes: [range(3) | {name: "volume-\(.)", hostPath: {path: "/var/\(.)"}}]},
    status: {phase: "Running", conditions: conditions(["Initialized", "Ready", "ContainersReady", "PodScheduled"]),
        containerStatuses: [range(2) | {name: "agent-\(.)", ready: true, restartCount: 0, state: {running: {startedAt: "2026-01-01T00:00:00Z"}}}]}};
def volume($n): {
    apiVersion: "v1", kind: "PersistentVolume", metadata: meta("volume-\($n)"),
    spec: {accessModes: ["ReadWriteOnce"], capacity: {storage: "10Gi"}, awsElasticBlockStore: {volumeID: "vol-\($n)"},
        claimRef: {name: "claim-\($n)", namespace: "shop"}, persistentVolumeReclaimPolicy: "Delete"},
    status: {phase: "Bound"}};
{apiVersion: "v1", items: [node(range(5000)), pod(range(30000)), volume(range(20000))], kind: "List"}
