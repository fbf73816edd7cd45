- id: ccm-check
  name: ccm-check
  description: Finds KKP and Cluster API clusters that are stuck on an in-tree cloud provider
  language: rust
  entry: ccm-check check
  # A Cluster is judged with its Seed and the configuration, which may not have changed.
  args: [.]
  pass_filenames: false
  types_or: [yaml, json]
