//! The one list of providers.

use crate::name::named;

named! {
    /// A cloud provider, by the name of its block in a KKP `spec.cloud`.
    ///
    /// ```
    /// use ccm_gates::Provider;
    ///
    /// assert_eq!("openstack".parse(), Ok(Provider::Openstack));
    /// assert!("gce".parse::<Provider>().unwrap_err().to_string().contains("gcp"));
    /// ```
    #[strum(serialize_all = "lowercase")]
    #[non_exhaustive]
    pub enum Provider as "provider" {
        /// Azure Kubernetes Service.
        Aks,
        /// Alibaba Cloud.
        Alibaba,
        /// Anexia.
        Anexia,
        /// Amazon Web Services.
        Aws,
        /// Microsoft Azure.
        Azure,
        /// Bare metal.
        Baremetal,
        /// Machines that the user joins with kubeadm.
        BringYourOwn,
        /// DigitalOcean.
        DigitalOcean,
        /// Edge devices.
        Edge,
        /// Amazon Elastic Kubernetes Service.
        Eks,
        /// KKP's provider for tests.
        Fake,
        /// Google Cloud.
        Gcp,
        /// Google Kubernetes Engine.
        Gke,
        /// Hetzner Cloud.
        Hetzner,
        /// KubeVirt.
        Kubevirt,
        /// Nutanix.
        Nutanix,
        /// OpenStack.
        Openstack,
        /// Equinix Metal, once Packet.
        Packet,
        /// VMware Cloud Director.
        VmwareCloudDirector,
        /// VMware vSphere.
        Vsphere,
    }
}

/// A set of providers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::kkp) struct Providers(u64);

impl Providers {
    pub fn contains(self, provider: Provider) -> bool {
        self.0 >> provider as usize & 1 == 1
    }
}

impl FromIterator<Provider> for Providers {
    fn from_iter<I: IntoIterator<Item = Provider>>(providers: I) -> Self {
        Self(providers.into_iter().fold(0, |bits, provider| bits | 1 << provider as usize))
    }
}
