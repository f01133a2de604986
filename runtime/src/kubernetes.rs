//! What a module that was generated with `--kube` calls. The runtime itself depends on neither kube nor k8s-openapi.

use serde_core::Serialize;
use serde_core::de::DeserializeOwned;

use crate::capture;
use crate::check::validate;
use crate::error::{Error, Rule, within};
use crate::read::Exact;
use crate::read::tree::convert;
use crate::value::{Data, View};
use crate::write::to_value;

/// The CRD with this JSON, as k8s-openapi's type.
///
/// # Panics
///
/// If a member outside its schemas has the wrong type, for which the API server refuses it too. kube's trait has no way
/// to fail.
pub fn definition<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the API server would refuse this CRD")
}

pub fn from_core_type<T: Exact>(core: &impl Serialize) -> Result<T, Error> {
    convert(&capture::to_value(core)?)
}

pub fn to_core_type<C: Serialize + DeserializeOwned>(value: &dyn Data) -> Result<C, Error> {
    validate(value)?;
    let core = serde_path_to_error::deserialize(to_value(value, 0)?)
        .map_err(|error| Error::new(Rule::Custom, format_args!("k8s-openapi's type refuses {error}")))?;
    expect_kept(value, &capture::to_value(&core)?)?;
    Ok(core)
}

/// k8s-openapi drops the members that it does not know, with no word. To Kubernetes a null is no member.
fn expect_kept(value: &dyn Data, kept: &dyn Data) -> Result<(), Error> {
    match (value.view(), kept.view()) {
        (View::Object(object), View::Object(kept)) => {
            let kept: std::collections::HashMap<_, _> = kept.sorted().into_iter().collect();
            object.try_each(|name, member| match (kept.get(name), member.view()) {
                (_, View::Null) => Ok(()),
                (Some(&kept), _) => within(name, expect_kept(member, kept)),
                (None, _) => Err(Error::new(Rule::Custom, "k8s-openapi's type has no such member").within(name)),
            })
        }
        (View::Array(items), View::Array(kept)) => {
            let mut pairs = items.iter().zip(kept.iter()).enumerate();
            pairs.try_for_each(|(index, (item, kept))| expect_kept(item, kept).map_err(|error| error.at_index(index)))
        }
        _ => Ok(()),
    }
}
