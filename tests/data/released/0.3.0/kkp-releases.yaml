# The lists that each KKP release falls back on where a KubermaticConfiguration has none, oldest
# release first. The format is described in docs/rules.md.
format: ccm-gates/v1
platform: kkp-releases

releases:
  - asOf: 2.25.18
    nodeUpdatesAreAutomatic: false
    ccmImages: { openstack: 1.26 - 1.29 }
    since:
      2.25.0: [
        1.27.3, 1.27.6, 1.27.10, 1.27.11, 1.28.2, 1.28.5, 1.28.6, 1.28.7, 1.29.0, 1.29.1, 1.29.2,
      ]
      2.25.1: [1.27.13, 1.28.9, 1.29.4]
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
    ccmImages: { openstack: 1.27 - 1.31 }
    since:
      2.26.0: [
        1.28.2, 1.28.5, 1.28.6, 1.28.7, 1.28.9, 1.28.14, 1.29.0, 1.29.1, 1.29.2, 1.29.4, 1.29.9,
        1.30.5, 1.31.1,
      ]
      2.26.5: [1.29.13, 1.30.9, 1.31.5]
      2.26.7: [1.30.11, 1.31.7]
      2.26.8: [1.30.12, 1.31.8]
      2.26.13: [1.31.13]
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
    ccmImages: { openstack: 1.28 - 1.32 }
    since:
      2.27.0: [
        1.29.0, 1.29.1, 1.29.2, 1.29.4, 1.29.9, 1.29.13, 1.30.5, 1.30.9, 1.31.1, 1.31.5, 1.32.1,
      ]
      2.27.3: [1.30.11, 1.31.7, 1.32.3]
      2.27.4: [1.30.12, 1.31.8, 1.32.4]
      2.27.8: [1.31.13, 1.32.9]
      2.27.9: [1.31.14, 1.32.10]
      2.27.11: [1.32.12]
      2.27.12: [1.32.13]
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
    ccmImages: { openstack: 1.29 - 1.33 }
    since:
      2.28.0: [
        1.30.5, 1.30.9, 1.30.11, 1.30.12, 1.31.1, 1.31.5, 1.31.7, 1.31.8, 1.32.1, 1.32.3, 1.32.4,
        1.33.0,
      ]
      2.28.1: [1.30.14, 1.31.10, 1.32.6, 1.33.2]
      2.28.2: [1.31.11, 1.32.7, 1.33.3]
      2.28.3: [1.31.13, 1.32.9, 1.33.5]
      2.28.4: [1.31.14, 1.32.10, 1.33.6]
      2.28.5: [1.33.7]
      2.28.7: [1.32.12, 1.33.8]
      2.28.8: [1.32.13, 1.33.9]
      2.28.9: [1.33.10]
      2.28.10: [1.33.11]
      2.28.11: [1.33.12]
      2.28.12: [1.33.13]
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
    ccmImages: { openstack: 1.30 - 1.34 }
    since:
      2.29.0: [
        1.31.1, 1.31.5, 1.31.7, 1.31.8, 1.31.10, 1.31.11, 1.31.13, 1.32.1, 1.32.3, 1.32.4, 1.32.6,
        1.32.7, 1.32.9, 1.33.0, 1.33.2, 1.33.3, 1.33.5, 1.34.1,
      ]
      2.29.1: [1.31.14, 1.32.10, 1.33.6, 1.34.2]
      2.29.2: [1.33.7, 1.34.3]
      2.29.4: [1.32.12, 1.33.8, 1.34.4]
      2.29.5: [1.32.13, 1.33.9, 1.34.5]
      2.29.6: [1.33.10, 1.34.6]
      2.29.7: [1.33.11, 1.34.7]
      2.29.8: [1.33.12, 1.34.8]
      2.29.9: [1.33.13, 1.34.9]
      2.29.10: [1.34.10]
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
    ccmImages: { openstack: 1.31 - 1.35 }
    since:
      2.30.0: [
        1.32.1, 1.32.3, 1.32.4, 1.32.6, 1.32.7, 1.32.9, 1.32.10, 1.32.12, 1.32.13, 1.33.0, 1.33.2,
        1.33.3, 1.33.5, 1.33.6, 1.33.7, 1.33.8, 1.33.9, 1.34.1, 1.34.2, 1.34.3, 1.34.4, 1.34.5,
        1.35.0, 1.35.1, 1.35.2,
      ]
      2.30.1: [1.33.10, 1.34.6, 1.35.3]
      2.30.2: [1.33.11, 1.34.7, 1.35.4]
      2.30.4: [1.33.12, 1.34.8, 1.35.5]
      2.30.5: [1.33.13, 1.34.9, 1.35.6]
      2.30.6: [1.34.10, 1.35.7]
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
    ccmImages: { openstack: 1.33 - 1.36 }
    since:
      2.31.0: [
        1.33.0, 1.33.2, 1.33.3, 1.33.5, 1.33.6, 1.33.7, 1.33.8, 1.33.9, 1.33.10, 1.33.11, 1.33.12,
        1.33.13, 1.34.1, 1.34.2, 1.34.3, 1.34.4, 1.34.5, 1.34.6, 1.34.7, 1.34.8, 1.34.9, 1.34.10,
        1.35.0, 1.35.1, 1.35.2, 1.35.3, 1.35.4, 1.35.5, 1.35.6, 1.35.7, 1.36.3,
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
