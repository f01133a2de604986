//! References that the generator writes, and those that it need not follow.

use std::path::Path;

use serde_json::Value;

use crate::config::{Config, Draft};
use crate::load::files::fragment;
use crate::load::keywords::subschemas;
use crate::load::resources::Resources;
use crate::schema::{File, Origin};

/// A reference that leads from the subschema at `from` to that at `to`, and names no folder of this machine.
pub(super) fn between(resources: &Resources, from: &Origin, to: &Origin) -> String {
    let (here, there) = (resources.of(from), resources.of(to));
    let fragment = fragment(&to.pointer[there.root.pointer.len()..]);
    if here.root == there.root {
        return fragment;
    } else if !here.uri.starts_with("file:") || !there.uri.starts_with("file:") {
        return format!("{}{fragment}", there.uri);
    }
    let (folders, path): (Vec<&str>, Vec<&str>) = (here.uri.split('/').collect(), there.uri.split('/').collect());
    let folders = &folders[..folders.len() - 1];
    let shared = folders.iter().zip(&path).take_while(|(a, b)| a == b).count();
    format!("./{}{}{fragment}", "../".repeat(folders.len() - shared), path[shared..].join("/"))
}

/// How the user's `replace` spares a reference its file.
pub(super) enum Replacement {
    /// The subschema that has the reference, or one around it, is replaced.
    Here,
    /// What it refers to is, by this key.
    Target(String),
}

/// `uri` and `fragment` are where the reference at `origin`, in `file`, leads. `is_first` is for the first schema's file.
pub(super) fn replacement(
    config: &Config,
    (file, is_first): (&File, bool),
    origin: &Origin,
    (uri, fragment): (&str, &str),
) -> Option<Replacement> {
    config.replace.keys().find_map(|key| {
        let (name, pointer) =
            if key.starts_with('/') { ("", &**key) } else { key.split_once('#').unwrap_or((key, "")) };
        let is_this_file = if name.is_empty() { is_first } else { Path::new(&file.document.name).ends_with(name) };
        let encloses =
            origin.pointer.strip_prefix(pointer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let tail = name.trim_start_matches(['.', '/']);
        let is_target = !name.is_empty() && pointer == fragment && (uri == name || uri.ends_with(&format!("/{tail}")));
        if is_this_file && encloses {
            Some(Replacement::Here)
        } else {
            is_target.then(|| Replacement::Target(key.clone()))
        }
    })
}

/// The pointers, from `schema`, of the references that were written as if it were a file of its own, and not a part of
/// `file`.
pub(super) fn self_contained(file: &Value, schema: &Value, draft: Draft) -> Vec<String> {
    let (mut found, mut left) = (Vec::new(), vec![(String::new(), schema)]);
    while let Some((at, subschema)) = left.pop() {
        let pointer = subschema["$ref"].as_str().and_then(|reference| reference.strip_prefix('#'));
        if pointer.is_some_and(|it| it.is_empty() || file.pointer(it).is_none() && schema.pointer(it).is_some()) {
            found.push(format!("{at}/$ref"));
        }
        let inner = subschemas(subschema, draft).into_iter().filter(|(_, inner, _)| inner.get("$id").is_none());
        left.extend(inner.map(|(path, inner, _)| (format!("{at}{path}"), inner)));
    }
    found
}
