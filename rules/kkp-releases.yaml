# The lists that each KKP release falls back on where a KubermaticConfiguration has none, oldest
# release first. `asOf` is the patch release they are from; other patches offer other versions.
# `nodeUpdatesAreAutomatic`: `automaticNodeUpdate` alone withdraws a version from creation.

- asOf: 2.25.18
  nodeUpdatesAreAutomatic: false
  versions: [
    1.27.3, 1.27.6, 1.27.10, 1.27.11, 1.27.13,
    1.28.2, 1.28.5, 1.28.6, 1.28.7, 1.28.9,
    1.29.0, 1.29.1, 1.29.2, 1.29.4,
  ]
  updates:
    - { from: 1.27.*, to: 1.27.* }
    - { from: 1.27.*, to: 1.28.* }
    - { from: 1.28.*, to: 1.28.* }
    - { from: 1.28.*, to: 1.29.* }
    - { from: 1.29.*, to: 1.29.* }
  providerIncompatibilities:
    - { provider: aws, version: ">= 1.27.0", condition: inTreeProvider, operation: CREATE }
    - { provider: aws, version: ">= 1.27.0", condition: inTreeProvider, operation: UPGRADE }
    - { provider: openstack, version: ">= 1.26.0", condition: inTreeProvider, operation: CREATE }
    - { provider: openstack, version: ">= 1.26.0", condition: inTreeProvider, operation: UPGRADE }
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: CREATE }
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: UPGRADE }

- asOf: 2.26.13
  nodeUpdatesAreAutomatic: true
  versions: [
    1.28.2, 1.28.5, 1.28.6, 1.28.7, 1.28.9, 1.28.14,
    1.29.0, 1.29.1, 1.29.2, 1.29.4, 1.29.9, 1.29.13,
    1.30.5, 1.30.9, 1.30.11, 1.30.12,
    1.31.1, 1.31.5, 1.31.7, 1.31.8, 1.31.13,
  ]
  updates:
    - { from: 1.27.*, to: 1.27.* }
    - { from: 1.27.*, to: 1.28.* }
    - { from: 1.28.*, to: 1.28.* }
    - { from: 1.28.*, to: 1.29.* }
    - { from: 1.29.*, to: 1.29.* }
    - { from: 1.29.*, to: 1.30.* }
    - { from: 1.30.*, to: 1.30.* }
    - { from: 1.30.*, to: 1.31.* }
    - { from: 1.31.*, to: 1.31.* }
  providerIncompatibilities:
    - { provider: aws, version: ">= 1.27.0", condition: inTreeProvider, operation: CREATE }
    - { provider: aws, version: ">= 1.27.0", condition: inTreeProvider, operation: UPGRADE }
    - { provider: openstack, version: ">= 1.26.0", condition: inTreeProvider, operation: CREATE }
    - { provider: openstack, version: ">= 1.26.0", condition: inTreeProvider, operation: UPGRADE }
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: CREATE }
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: UPGRADE }

- asOf: 2.27.12
  nodeUpdatesAreAutomatic: true
  versions: [
    1.29.0, 1.29.1, 1.29.2, 1.29.4, 1.29.9, 1.29.13,
    1.30.5, 1.30.9, 1.30.11, 1.30.12,
    1.31.1, 1.31.5, 1.31.7, 1.31.8, 1.31.13, 1.31.14,
    1.32.1, 1.32.3, 1.32.4, 1.32.9, 1.32.10, 1.32.12, 1.32.13,
  ]
  updates:
    - { from: 1.28.*, to: 1.29.* }
    - { from: 1.29.*, to: 1.29.* }
    - { from: 1.29.*, to: 1.30.* }
    - { from: 1.30.*, to: 1.30.* }
    - { from: 1.30.*, to: 1.31.* }
    - { from: 1.31.*, to: 1.31.* }
    - { from: 1.31.*, to: 1.32.* }
    - { from: 1.32.*, to: 1.32.* }
  providerIncompatibilities:
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: CREATE }
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: UPGRADE }

- asOf: 2.28.13
  nodeUpdatesAreAutomatic: true
  versions: [
    1.30.5, 1.30.9, 1.30.11, 1.30.12, 1.30.14,
    1.31.1, 1.31.5, 1.31.7, 1.31.8, 1.31.10, 1.31.11, 1.31.13, 1.31.14,
    1.32.1, 1.32.3, 1.32.4, 1.32.6, 1.32.7, 1.32.9, 1.32.10, 1.32.12, 1.32.13,
    1.33.0, 1.33.2, 1.33.3, 1.33.5, 1.33.6, 1.33.7, 1.33.8, 1.33.9, 1.33.10, 1.33.11, 1.33.12,
    1.33.13,
  ]
  updates:
    - { from: 1.29.*, to: 1.30.* }
    - { from: 1.30.*, to: 1.30.* }
    - { from: 1.30.*, to: 1.31.* }
    - { from: 1.31.*, to: 1.31.* }
    - { from: 1.31.*, to: 1.32.* }
    - { from: 1.32.*, to: 1.32.* }
    - { from: 1.32.*, to: 1.33.* }
    - { from: 1.33.*, to: 1.33.* }
  providerIncompatibilities:
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: UPGRADE }

- asOf: 2.29.10
  nodeUpdatesAreAutomatic: true
  versions: [
    1.31.1, 1.31.5, 1.31.7, 1.31.8, 1.31.10, 1.31.11, 1.31.13, 1.31.14,
    1.32.1, 1.32.3, 1.32.4, 1.32.6, 1.32.7, 1.32.9, 1.32.10, 1.32.12, 1.32.13,
    1.33.0, 1.33.2, 1.33.3, 1.33.5, 1.33.6, 1.33.7, 1.33.8, 1.33.9, 1.33.10, 1.33.11, 1.33.12,
    1.33.13,
    1.34.1, 1.34.2, 1.34.3, 1.34.4, 1.34.5, 1.34.6, 1.34.7, 1.34.8, 1.34.9, 1.34.10, 1.34.11,
  ]
  updates:
    - { from: 1.31.*, to: 1.31.* }
    - { from: 1.31.*, to: 1.32.* }
    - { from: 1.32.*, to: 1.32.* }
    - { from: 1.32.*, to: 1.33.* }
    - { from: 1.33.*, to: 1.33.* }
    - { from: 1.33.*, to: 1.34.* }
    - { from: 1.34.*, to: 1.34.* }
  providerIncompatibilities:
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: UPGRADE }

- asOf: 2.30.6
  nodeUpdatesAreAutomatic: true
  versions: [
    1.32.1, 1.32.3, 1.32.4, 1.32.6, 1.32.7, 1.32.9, 1.32.10, 1.32.12, 1.32.13,
    1.33.0, 1.33.2, 1.33.3, 1.33.5, 1.33.6, 1.33.7, 1.33.8, 1.33.9, 1.33.10, 1.33.11, 1.33.12,
    1.33.13,
    1.34.1, 1.34.2, 1.34.3, 1.34.4, 1.34.5, 1.34.6, 1.34.7, 1.34.8, 1.34.9, 1.34.10, 1.34.11,
    1.35.0, 1.35.1, 1.35.2, 1.35.3, 1.35.4, 1.35.5, 1.35.6, 1.35.7, 1.35.8,
  ]
  updates:
    - { from: 1.32.*, to: 1.32.* }
    - { from: 1.32.*, to: 1.33.* }
    - { from: 1.33.*, to: 1.33.* }
    - { from: 1.33.*, to: 1.34.* }
    - { from: 1.34.*, to: 1.34.* }
    - { from: 1.34.*, to: 1.35.* }
    - { from: 1.35.*, to: 1.35.* }
  providerIncompatibilities:
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: UPGRADE }

- asOf: 2.31.0
  nodeUpdatesAreAutomatic: true
  versions: [
    1.33.0, 1.33.2, 1.33.3, 1.33.5, 1.33.6, 1.33.7, 1.33.8, 1.33.9, 1.33.10, 1.33.11, 1.33.12,
    1.33.13,
    1.34.1, 1.34.2, 1.34.3, 1.34.4, 1.34.5, 1.34.6, 1.34.7, 1.34.8, 1.34.9, 1.34.10, 1.34.11,
    1.35.0, 1.35.1, 1.35.2, 1.35.3, 1.35.4, 1.35.5, 1.35.6, 1.35.7, 1.35.8,
    1.36.3, 1.36.4,
  ]
  updates:
    - { from: 1.32.*, to: 1.33.* }
    - { from: 1.33.*, to: 1.33.* }
    - { from: 1.33.*, to: 1.34.* }
    - { from: 1.34.*, to: 1.34.* }
    - { from: 1.34.*, to: 1.35.* }
    - { from: 1.35.*, to: 1.35.* }
    - { from: 1.35.*, to: 1.36.* }
    - { from: 1.36.*, to: 1.36.* }
  providerIncompatibilities:
    - { version: ">= 1.29.0", condition: inTreeProvider, operation: UPGRADE }
