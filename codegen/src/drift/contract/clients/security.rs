//! Whether a client's credentials still serve.

use serde_json::{Value, json};

use crate::drift::changes::quoted;
use crate::drift::contract::term::listed;
use crate::load::Written;
use crate::schema::{Origin, equal};

/// What a scheme says of where and how its credential is sent or got.
const ON_THE_WIRE: [&str; 8] =
    ["type", "in", "name", "scheme", "flow", "tokenUrl", "authorizationUrl", "openIdConnectUrl"];

/// Each version's description.
pub(super) type Descriptions<'w> = [(&'w Written, &'w Origin); 2];

/// The `old` alternatives of `security` that meet none of the `new`, in words.
pub(super) fn lost(descriptions: Descriptions<'_>, [old, new]: [&[Value]; 2]) -> Vec<String> {
    let lost = old.iter().filter(|held| !new.iter().any(|needed| meets(descriptions, held, needed)));
    lost.map(|held| if *held == json!({}) { "no credentials".to_owned() } else { quoted(held) }).collect()
}

/// Whether each scheme that is `needed` is `held`, with all its scopes. A scheme's name is never sent.
fn meets(descriptions: Descriptions<'_>, held: &Value, needed: &Value) -> bool {
    let entries = |requirement: &Value| requirement.as_object().cloned().unwrap_or_default();
    entries(needed).iter().all(|(name, scopes)| {
        entries(held).iter().any(|(old_name, old_scopes)| {
            let (old, new) = (scheme(descriptions[0], old_name), scheme(descriptions[1], name));
            let is_same = if old.is_null() { old_name == name } else { is_sent_alike(old, new) };
            is_same && listed(scopes).iter().all(|scope| listed(old_scopes).contains(scope))
        })
    })
}

fn scheme<'w>((written, root): (&'w Written, &Origin), name: &str) -> &'w Value {
    let homes = [
        written.behind_references(&root.child("components")).child("securitySchemes"),
        root.child("securityDefinitions"),
    ];
    let schemes = homes.map(|home| written.value(&written.behind_references(&home.child(name))));
    schemes.into_iter().find(|scheme| !scheme.is_null()).unwrap_or(&Value::Null)
}

fn is_sent_alike(old: &Value, new: &Value) -> bool {
    let is_alike = |key: &str| match (old[key].as_str(), new[key].as_str()) {
        (Some(was), Some(is)) if key == "scheme" || key == "name" && old["in"] == "header" => {
            was.eq_ignore_ascii_case(is)
        }
        _ => equal(&old[key], &new[key]),
    };
    let mut flows = old["flows"].as_object().into_iter().flatten();
    ON_THE_WIRE.into_iter().all(is_alike) && flows.all(|(name, flow)| is_sent_alike(flow, &new["flows"][name]))
}
