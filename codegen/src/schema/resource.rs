//! One version of one kind of Kubernetes resource.

use std::rc::Rc;

#[derive(Clone)]
pub(crate) struct Resource {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
    pub short_names: Vec<String>,
    pub is_namespaced: bool,
    /// The JSON of its CRD as that was written. Only `--kube` needs it, and cannot use one of `v1beta1`.
    pub definition: Option<Rc<str>>,
    /// Whether some CEL rule in it reads `oldSelf`.
    pub has_transitions: bool,
}
