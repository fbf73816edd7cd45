# What Kubermatic Kubernetes Platform (KKP) 2.25 to 2.31 decides about the external
# cloud-controller-manager (CCM), quirks included. The format is described in docs/rules.md.
format: ccm-gates/v1
platform: kkp

providers:
  # Only these are ever in-tree or external.
  haveCcm: [anexia, aws, azure, digitalocean, gcp, hetzner, kubevirt, openstack, vsphere]
  # The switch is a migration, which KKP marks with two annotations.
  migrate: [aws, azure, gcp, openstack, vsphere]
  # The switch turns spec.cloud.openstack.useOctavia on.
  useOctavia: [openstack]
  # The external CCM comes with the feature vsphereCSIClusterID.
  useCsiClusterId: [vsphere]
  # Every update turns the feature ccmClusterName on.
  forceClusterName: [kubevirt]

# The first minor whose kubelet and controller manager refuse the in-tree provider. A test holds
# these to kubernetes.yaml, which a controller need not load.
inTreeRemoved: { openstack: "1.26", aws: "1.27", azure: "1.29", gcp: "1.29", vsphere: "1.29" }

# No field overrides a CCM's tag. Read from each tag's pkg/resources/cloudcontroller.
deadCcms:
  - provider: hetzner
    releases: "< 2.30.4"
    cause: crashes, since Hetzner's API dropped a field on 2026-07-01
    remedy: >-
      upgrade KKP to 2.30.4 or later, the first that works. Two ways round are unofficial: a mirror in
      overwriteRegistry that serves v1.30.1 or later under the old tag, or providerIncompatibilities of
      your own that leave Hetzner clusters unswitched until then
  - provider: vsphere
    releases: 2.25.0 - 2.25.8
    cause: cannot be pulled, since the registry gcr.io/cloud-provider-vsphere was deleted
    remedy: upgrade KKP to 2.25.9 or later, the first that works

# The first KKP minor that lacks the provider.
providersRemoved: { packet: "2.29" }

# In each gate, the first rule that matches decides.
gates:
  external-ccm:
    - id: openstack-on-otc
      providers: [openstack]
      when: { otc: true }
      answer: false
      # kubernetes/cloud-provider-openstack, issue 960
      reason: the OpenStack CCM cannot create load balancers on Open Telekom Cloud
      remedy: Open Telekom Cloud has no supported way out; rebuild the cluster elsewhere
    - id: openstack
      providers: [openstack]
      answer: true
      reason: OpenStack has a CCM, and KKP consults no incompatibility for it
    - id: hetzner-needs-network
      providers: [hetzner]
      when: { clusterNetwork: false, datacenterNetwork: false }
      answer: false
      reason: the Hetzner CCM needs a private network, and none is set
      remedy: >-
        create a Hetzner network, attach the machines to it or replace them, and set
        spec.cloud.hetzner.network on the Cluster, before any switch to the external CCM. KKP does
        not check that the network exists. Setting hetzner.network on the datacenter instead
        affects every cluster there
    - id: supported
      providers: &version-gated [anexia, aws, azure, digitalocean, gcp, hetzner, kubevirt, vsphere]
      when: { supported: true }
      answer: true
      reason: the provider has a CCM, and no SUPPORT incompatibility hits the desired version
    - id: unsupported-version
      providers: *version-gated
      answer: false
      reason: a SUPPORT entry of providerIncompatibilities hits the desired version
      remedy: >-
        set spec.version to a version that no SUPPORT entry hits, or change
        spec.versions.providerIncompatibilities in the KubermaticConfiguration
    - id: no-ccm
      answer: false
      reason: KKP has no CCM for this provider
      remedy: create the cluster without spec.features.externalCloudProvider

  migration:
    - id: no-migration-on-otc
      providers: [openstack]
      when: { otc: true }
      answer: false
      reason: on Open Telekom Cloud there is no external CCM to migrate to
      remedy: rebuild the cluster elsewhere
    - id: openstack-migrates
      providers: [openstack]
      answer: true
      reason: KKP migrates OpenStack clusters at any version
    - id: migrates
      providers: &migration-version-gated [aws, azure, gcp, vsphere]
      when: { controlPlaneSupported: true }
      answer: true
      reason: KKP migrates this provider, and no SUPPORT incompatibility hits the running version
    - id: unsupported-running-version
      providers: *migration-version-gated
      answer: false
      reason: a SUPPORT entry of providerIncompatibilities hits the running version
      remedy: upgrade to a version that no SUPPORT entry hits, and let the control plane reach it
    - id: no-migration
      answer: false
      reason: KKP has no migration for this provider

  cluster-name:
    - id: takes-cluster-name
      providers: [aws, azure, gcp, kubevirt, openstack]
      answer: true
      reason: this provider's CCM takes --cluster-name
    - id: no-cluster-name
      answer: false
      reason: KKP passes no --cluster-name for this provider

  otc:
    # KKP compares host and port as typed, so `:443` or capitals do not match.
    - id: otc-host
      providers: [openstack]
      when:
        authHost: [iam.eu-de.otc.t-systems.com]
      answer: true
      reason: the auth URL has the host of Open Telekom Cloud
    - id: other-host
      providers: [openstack]
      answer: false
      reason: the auth URL's host and port, as typed, are not those of Open Telekom Cloud
    - id: not-openstack
      answer: false
      reason: the datacenter is not an OpenStack one

# What KKP's four functions do, proved for every input by `ccm-check rules test`.
tests:
  # ExternalCloudControllerFeatureSupported
  - { gate: external-ccm, providers: [openstack], when: { otc: false }, answer: true }
  - { gate: external-ccm, providers: [openstack], when: { otc: true }, answer: false }
  - { gate: external-ccm, providers: [hetzner], when: { supported: true, clusterNetwork: true }, answer: true }
  - { gate: external-ccm, providers: [hetzner], when: { supported: true, datacenterNetwork: true }, answer: true }
  - { gate: external-ccm, providers: [hetzner], when: { clusterNetwork: false, datacenterNetwork: false }, answer: false }
  - { gate: external-ccm, providers: [anexia, aws, azure, digitalocean, gcp, kubevirt, vsphere], when: { supported: true }, answer: true }
  - { gate: external-ccm, providers: *version-gated, when: { supported: false }, answer: false }
  - gate: external-ccm
    providers: &without-ccm [aks, alibaba, baremetal, bringyourown, edge, eks, fake, gke, nutanix, packet, vmwareclouddirector]
    answer: false
  # MigrationToExternalCloudControllerSupported
  - { gate: migration, providers: [openstack], when: { otc: false }, answer: true }
  - { gate: migration, providers: [openstack], when: { otc: true }, answer: false }
  - { gate: migration, providers: [aws, azure, gcp, vsphere], when: { controlPlaneSupported: true }, answer: true }
  - { gate: migration, providers: [aws, azure, gcp, vsphere], when: { controlPlaneSupported: false }, answer: false }
  - { gate: migration, providers: [anexia, digitalocean, hetzner, kubevirt], answer: false }
  - { gate: migration, providers: *without-ccm, answer: false }
  # ExternalCloudControllerClusterName
  - { gate: cluster-name, providers: [aws, azure, gcp, kubevirt, openstack], answer: true }
  - { gate: cluster-name, providers: [anexia, digitalocean, hetzner, vsphere], answer: false }
  - { gate: cluster-name, providers: *without-ccm, answer: false }
  # isOTC
  - { gate: otc, providers: [openstack], when: { authHost: [iam.eu-de.otc.t-systems.com] }, answer: true }
  - { gate: otc, when: { authHost: ["iam.eu-de.otc.t-systems.com:443", IAM.eu-de.otc.t-systems.com, iam.eu-nl.otc.t-systems.com] }, answer: false }

# A plan that switches a cluster carries every piece that matches.
advice:
  - text: The switch cannot be undone.
  - text: >-
      Only new machines get the external kubelet flag, so replace every machine afterwards, and do
      so before the next upgrade: until then Azure and OpenStack control planes keep their in-tree
      flag, and KKP does not stop an upgrade that makes that flag fatal.
  - when: { migrates: true }
    text: A migration moves the cluster's volumes to the CSI driver too.
  - providers: [vsphere]
    text: >-
      KKP's guide requires vSphere 7.0u1 or later, and a review of the CSI driver's prerequisites
      and of the in-tree volumes, before the switch.
  - providers: [openstack]
    text: See first that the cloud has the services that the OpenStack CCM and CSI driver need.
  - when: { csiDisabled: true }
    text: >-
      disableCsiDriver is set on the Cluster or its datacenter, so KKP installs no CSI driver.
      Install one first.
  - when: { migrates: false }
    text: KKP accepts the switch for this provider, but documents no migration.
  - providers: [hetzner]
    text: >-
      An old KKP upgrade guide warns against the switch on Hetzner. KKP does not check that the
      network exists, so see first that it does and that every machine is attached to it.

runbook:
  scope: >-
    This checks versions, providers and the CCM only; the CNI, the charts and all the rest are in
    KKP's upgrade guides.
  first:
    - There is a backup of the master and of every seed.
    - Every cluster is healthy.
    - No cluster has an update under way, or held for its nodes.
    - No cluster is paused, or has a worker-name label.
  guide: https://docs.kubermatic.com/kubermatic/v2.31/installation/upgrading/upgrade-from-{from}-to-{to}/
  nodeUpdate: set the kubelet version of every MachineDeployment, and wait for the rollout
  nodeUpdateOn:
    bringyourown: upgrade each kubelet by hand, or join the node anew
    edge: raise the version of each MachineDeployment, then provision each device anew
  # The findings that bear on the steps, for these providers or for all.
  keeps:
    ccm-unsupported: []
    will-not-run: []
    update-held: []
    not-reconciled: []
    default-template-switches: []
    cluster-name-off: [kubevirt]
    otc-lookalike: []
    defaults-replaced: []

# In each finding, the first case that matches gives the message.
findings:
  ccm-unsupported:
    severity: error
    about: cluster
    summary: The external CCM is on where KKP does not support it
    cases:
      - when: { new: true, externalCloudProvider: true, external-ccm: false }
        message: "KKP refuses this object: externalCloudProvider is on, but {reason} (rule {rule})"
        remedy: "{remedy}"
      - when: { externalCloudProvider: true, external-ccm: false }
        message: >-
          KKP refuses every update of this cluster: externalCloudProvider is on and cannot be
          turned off, but {reason} (rule {rule})
        remedy: "{remedy}"

  dead-end:
    severity: error
    about: cluster
    summary: An in-tree cluster is held back from upgrades and cannot switch
    cases:
      - when: { inTree: true, heldBack: true, external-ccm: false, migrates: true }
        message: &dead-end >-
          it can neither upgrade nor switch: the incompatibility {entry} holds it back, and
          {reason} (rule {rule})
        remedy: "{remedy}"
      - when: { inTree: true, heldBack: true, external-ccm: false, ccmDead: true }
        message: *dead-end
        remedy: "{remedy}. Even then it must not switch yet: {deadCcm}. So {deadCcmRemedy}"
      - when: { inTree: true, heldBack: true, external-ccm: false }
        message: *dead-end
        remedy: "{remedy}. Then it can switch, though KKP documents no migration for this provider"

  in-tree-removed:
    severity: error
    about: cluster
    summary: Kubernetes no longer runs the in-tree provider at the cluster's version
    cases:
      - when: { inTree: true, inTreeRemoved: true, external-ccm: false }
        message: &removed >-
          from Kubernetes {removedIn}, the kubelet and the controller manager do not start with the
          in-tree {provider} provider
        remedy: "it cannot switch as it is, since {reason}: {remedy}"
      - when: { inTree: true, inTreeRemoved: true, new: true }
        message: *removed
        remedy: &turn-on >-
          set spec.features.externalCloudProvider to true. If the cluster already runs, add the
          stored Cluster to the input first: the switch cannot be undone
      - when: { inTree: true, inTreeRemoved: true, canSwitch: false }
        message: *removed
        remedy: &not-yet "it cannot switch yet, since {switchRefusal}: {switchRemedy}"
      - when: { inTree: true, inTreeRemoved: true }
        message: *removed
        remedy: switch to the external CCM now (see `ccm-check plan`), then replace every machine
      - providers: [azure, openstack]
        when: { migrationInProgress: true, inTreeRemoved: true }
        message: >-
          until the migration ends, the control plane keeps its in-tree {provider} flag, which is
          fatal from Kubernetes {removedIn}
        remedy: replace every machine to end the migration

  migrate-before-upgrade:
    severity: warning
    about: cluster
    summary: An in-tree cluster is held back from upgrades until it switches
    cases:
      - when: { inTree: true, heldBack: true, external-ccm: true, new: true }
        message: without the external CCM, the incompatibility {entry} will hold it back
        remedy: *turn-on
      - when: { inTree: true, heldBack: true, external-ccm: true, canSwitch: false }
        message: &migration >-
          the incompatibility {entry} holds it back; it takes a migration to the external CCM
        remedy: *not-yet
      - when: { inTree: true, heldBack: true, external-ccm: true, migrates: true }
        message: *migration
        remedy: &switch >-
          `ccm-check plan` prints the patch, which cannot be undone; then replace every machine
          before the next upgrade
      - when: { inTree: true, heldBack: true, external-ccm: true }
        message: >-
          the incompatibility {entry} holds it back; it takes a plain switch to the external CCM,
          which KKP accepts but for which it documents no migration
        remedy: *switch

  migration-in-progress:
    severity: note
    about: cluster
    summary: A migration to the external CCM has begun but not ended
    cases:
      - when: { migrationInProgress: true }
        message: the migration to the external CCM is not finished
        remedy: replace every machine, before the next upgrade

  cluster-name-off:
    severity: warning
    about: cluster
    summary: The CCM runs without the cluster's name
    cases:
      - providers: [kubevirt]
        when: &nameless { externalCloudProvider: true, ccmClusterName: false, cluster-name: true }
        message: >-
          ccmClusterName is off, so load balancers can collide between clusters in one project. On
          KubeVirt the next write turns it on, which orphans the existing ones
        remedy: before any write, plan to recreate the load balancers and delete the old ones
      # Not gcp, which always passes the name.
      - providers: [aws, azure, openstack]
        when: *nameless
        message: ccmClusterName is off, so load balancers can collide between clusters in one project
        remedy: >-
          keep the cluster in a project of its own, or turn spec.features.ccmClusterName on; that
          orphans the existing load balancers, so plan to recreate them and delete the old ones

  csi-cluster-id-shared:
    severity: warning
    about: cluster
    summary: A vSphere cluster's CSI driver may share its cluster id with others
    cases:
      - providers: [vsphere]
        when: { externalCloudProvider: true, vsphereCSIClusterID: false }
        message: >-
          vsphereCSIClusterID is off, so its CSI cluster id may be the compute cluster's name, which
          other clusters share; volumes can then fail to mount
        remedy: >-
          never just turn the feature on: follow the manual procedure that KKP documents for
          changing the vSphere CSI cluster id

  assumed-new:
    severity: warning
    about: cluster
    summary: A manifest is on the external CCM only if its cluster does not exist yet
    cases:
      - when: { externalByDefault: true }
        message: >-
          it is judged as a new cluster, which gets the external CCM by default; if it already runs,
          it may be in-tree
        remedy: add the stored Cluster to the input, from a dump or by reading the seed live

  default-template-switches:
    severity: warning
    about: cluster
    summary: The Seed's default template will switch an existing cluster
    cases:
      - when: { new: false, externalCloudProvider: false, templateEnablesCcm: true }
        message: >-
          its Seed's default template turns externalCloudProvider on, so its next write starts the
          one-way switch, or is refused
        remedy: >-
          take the feature out of the default template, or switch the cluster on purpose first (see
          `ccm-check plan`)

  version-unsupported:
    severity: warning
    about: cluster
    summary: The KKP release does not accept the cluster's version
    cases:
      - when: { releaseAssumed: false, versionAccepted: false, new: true }
        message: "KKP {release} refuses to create it: {refusal}"
        remedy: set spec.version to a version that KKP offers for this cluster
      - when: { releaseAssumed: false, versionAccepted: false }
        message: >-
          KKP {release} neither lists {version} nor updates it automatically, so its installer
          refuses to move to this release
        remedy: >-
          upgrade the cluster to a listed version first, or add its version to
          spec.versions.versions in the KubermaticConfiguration

  update-held:
    severity: warning
    about: cluster
    summary: KKP holds every update of a cluster until its nodes move
    cases:
      - when: { nodesBehind: true }
        message: its oldest node is two minors or more behind the control plane, so KKP holds every update
        remedy: "update the nodes first: {nodeUpdate}"

  not-reconciled:
    severity: warning
    about: cluster
    summary: KKP stores changes to a cluster, but does not act on them
    cases:
      - when: { paused: true }
        message: spec.pause is on, so KKP stores a change but does not act on it
        remedy: turn spec.pause off once whatever needed it, such as an etcd restore, is done
      - when: { workerNamed: true }
        message: it has a worker-name label, so KKP's usual controllers store a change but do not act on it
        remedy: remove the label, unless controllers of that name run

  feature-misspelled:
    severity: warning
    about: cluster
    summary: A key of spec.features is nearly that of a CCM feature
    cases:
      - when: { featureMisspelled: true }
        message: KKP ignores the feature `{key}`, which is nearly `{feature}`
        remedy: spell it `{feature}` if that is meant, or remove it

  upgrade-blocked:
    severity: error
    about: cluster
    summary: No route reaches the target version
    cases:
      - when: { upgradeBlocked: true }
        message: "no route to {target}: {blocker}"
        remedy: "{wayOut}"

  undecided:
    severity: error
    about: cluster
    summary: An answer turns on something that the input lacks
    cases:
      - when: { undecided: true, templateMissing: true }
        message: &unknown some answers are unknown without {missing}
        remedy: >-
          add it to the input: `kubectl get clustertemplates.kubermatic.k8c.io -o yaml` prints it
      - when: { undecided: true }
        message: *unknown
        remedy: >-
          add the Seed that defines the datacenter to the input: `kubectl get
          seeds.kubermatic.k8c.io -A -o yaml` on the master cluster prints it

  will-not-run:
    severity: error
    about: stage
    summary: KKP allows a version or a step at which the cluster does not work
    cases:
      - when: { externalCloudProvider: false, inTreeRemoved: true, inTreeRemovedAtStart: false }
        message: >-
          KKP allows the step to {version}, as the configuration has dropped its guard, but from
          {removedIn} Kubernetes does not start with the in-tree {provider} provider
        remedy: switch to the external CCM, and replace every machine, before that step
      - when: { externalCloudProvider: true, ccmDead: true }
        stays: true
        message: "on the external CCM, its new machines are never initialized: {deadCcm}"
        remedy: "{deadCcmRemedy}"
      # kubermatic/kubermatic, pkg/resources/cloudcontroller/openstack.go
      - when: { externalCloudProvider: true, releaseAssumed: false, ccmImage: false }
        message: KKP {release} has no {provider} CCM image for Kubernetes {version}
        remedy: keep to the minors that this KKP has an image for, or upgrade KKP first
      # kubermatic/kubermatic, issue 13936
      - providers: [openstack, vsphere]
        when: { csiMigrated: true, version: ">= 1.31.0-0", kkpVersion: 2.26.0 - 2.26.2 }
        message: >-
          KKP {release} passes a migrated cluster an InTreePlugin...Unregister feature gate, which
          Kubernetes {version} refuses
        remedy: upgrade KKP to 2.26.3 or later first
      - providers: [digitalocean]
        when: { externalCloudProvider: false }
        message: >-
          at {version}, with externalCloudProvider off, KKP passes --cloud-provider=digitalocean,
          which the controller manager refuses
        remedy: turn spec.features.externalCloudProvider on (see `ccm-check plan`)

  provider-removed:
    severity: error
    about: removal
    summary: A cluster or a datacenter is on a provider that the KKP release lacks
    cases:
      - when: { ofDatacenter: true }
        message: >-
          KKP {removedIn} drops the provider {provider}, and refuses every write of a Seed that still
          has the datacenter `{datacenter}`
        remedy: before KKP {removedIn}, delete its clusters, and then the datacenter
      - message: KKP {removedIn} drops the provider {provider}, and refuses every write of this object, even its deletion
        remedy: before KKP {removedIn}, move its work to another provider and delete it

  change-refused:
    severity: error
    about: change
    summary: KKP's webhook would refuse a manifest as a change to the stored Cluster
    cases:
      - message: "KKP refuses this change to the stored Cluster: {refusals}"
        remedy: >-
          change those fields back; `ccm-check explain` shows the updates that KKP offers, and the
          route to a target

  clusters-missing:
    severity: error
    about: seed
    summary: A Seed runs clusters, and none of them is in the input
    cases:
      - when: { clustersMissing: true }
        message: its status counts {count} clusters, and none of them is in the input
        remedy: >-
          Clusters live on the seeds, not on the master: add that seed's context, or its dump from
          `kubectl get clusters.kubermatic.k8c.io -o yaml`

  otc-lookalike:
    severity: warning
    about: datacenter
    summary: A datacenter looks like Open Telekom Cloud, but KKP does not take it for that
    cases:
      - providers: [openstack]
        when: { authHostEndsWith: [.otc.t-systems.com], otc: false }
        message: >-
          datacenter `{datacenter}` looks like Open Telekom Cloud, but KKP compares its auth host
          {authHost} as typed and treats it as plain OpenStack
        remedy: >-
          check that load balancers work there, and leave the URL alone: changing it to one that
          matches would freeze every cluster already on the external CCM

  defaults-replaced:
    severity: warning
    about: installation
    summary: The configuration's incompatibilities drop a built-in guard
    cases:
      - when: { guardsDropped: true }
        message: >-
          providerIncompatibilities replaces the built-in list of KKP {release}, and no longer
          guards {dropped}
        remedy: copy the built-in entries into spec.versions.providerIncompatibilities

  release-unknown:
    severity: warning
    about: installation
    summary: KKP is newer than the rules
    cases:
      - when: { releaseUnknown: true }
        message: this KKP is newer than any that the rules know, so those of {release} were used
        remedy: update ccm-check, or give it a list of releases that has this one
