//! What the model holds for Kubernetes alone: resources, and where their CEL rules are.

/// The type of a whole Kubernetes resource.
pub(crate) struct Resource {
    pub names: crate::schema::Resource,
    /// Where its schema is, if that has rules which read `oldSelf`.
    pub transitions: Option<CelPlace>,
    pub kube: Option<Kube>,
}

/// The fields that kube's traits lend, by their indexes.
pub(crate) struct Kube {
    pub metadata: usize,
    pub spec: Option<usize>,
    pub status: Option<usize>,
    /// Whether a name and a spec are all that it needs.
    pub has_new: bool,
}

/// The subschemas with CEL rules that a module needs of one file.
pub(crate) struct CelTable {
    pub name: String,
    /// The module that embeds the file, unless that is the table's own.
    pub module: Option<String>,
    pub pointers: Vec<String>,
}

/// One of the pointers of a [`CelTable`].
pub(crate) struct CelPlace {
    pub table: String,
    pub index: usize,
}
