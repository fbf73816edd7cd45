- id: ccm-check
  name: ccm-check
  description: Finds the cloud settings and CCMs that will stop a Kubernetes cluster
  language: rust
  entry: ccm-check check
  # A Cluster is judged with its Seed and the configuration, which may not have changed.
  args: [.]
  pass_filenames: false
  types: [text]
