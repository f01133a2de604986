//! The version that a draft states, and the names of its module and its file.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::conversion::{Pair, version_members};
use crate::plan::words::file_stem;
use crate::schema::{Graph, NodeId};

/// A version's number as a schema spells it, such as `0.2` or `2026-10-21`.
pub(super) struct Stated {
    pub old: Option<String>,
    pub new: String,
}

/// What a schema says of its version.
struct Statements {
    /// Its `version`, its description's, and its documents' constant.
    versions: [Option<String>; 3],
    /// Its `$id` and its title, where a number may mean anything.
    numbered_texts: [Option<String>; 2],
    /// `1alpha1`, for a CRD whose last version is `v1alpha1`.
    of_crd: Option<String>,
}

fn statements(graph: &Graph, root: NodeId, whole: &Value) -> Statements {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let at = |pointer: &str| whole.pointer(pointer).filter(|it| it.is_string() || it.is_number()).map(text);
    let constant = version_members(graph, root).first().map(|member| text(member.value));
    let versions = whole.pointer("/spec/versions").and_then(Value::as_array);
    let of_crd = versions.and_then(|all| all.last()?["name"].as_str()?.strip_prefix('v'));
    let of_crd = of_crd.filter(|name| name.bytes().all(|c| c.is_ascii_alphanumeric())).map(str::to_owned);
    // A host's address has numbers too.
    let id = at("/$id").or(at("/id")).map(|id| id.splitn(4, '/').last().unwrap_or_default().to_owned());
    Statements { versions: [at("/version"), at("/info/version"), constant], numbered_texts: [id, at("/title")], of_crd }
}

/// The new version, if the new schema states another than the old. `module` is the last name of the old module.
pub(super) fn stated(Pair { graph, old, new }: &Pair, module: &str) -> Option<Stated> {
    let [old, new] = [*old, *new].map(|root| {
        let document = &graph[graph[root].origin.as_ref()?.file].document;
        Some(statements(graph, root, document.as_written().as_ref().unwrap_or(&document.value)))
    });
    let (old, new) = (old?, new?);
    let is_in_name = |it: &Stated| it.old.as_ref().is_some_and(|old| unrevised(module, "_r").ends_with(&suffix(old)));
    let mut found = Vec::new();
    found.extend(new.of_crd.map(|new| Stated { old: old.of_crd, new }));
    for (old, new) in old.versions.iter().zip(&new.versions) {
        let first = |text: &Option<String>| numbers(text.as_deref()?).into_iter().next();
        found.extend(first(new).map(|new| Stated { old: first(old), new }));
    }
    for (old, new) in old.numbered_texts.iter().zip(&new.numbered_texts) {
        let [old, new] = [old, new].map(|text| numbers(text.as_deref().unwrap_or_default()));
        found.extend(old.into_iter().zip(new).map(|(old, new)| Stated { old: Some(old), new }).filter(is_in_name));
    }
    found.retain(|it| it.old.as_ref() != Some(&it.new) && suffix(&it.new) != unrevised(module, "_r"));
    // The old module's name shows how this publisher's versions are written: `0.1` and not `0.1.0`.
    let shortened = found.iter().filter_map(|it| {
        Some(Stated {
            old: Some(it.old.as_ref()?.strip_suffix(".0")?.to_owned()),
            new: it.new.strip_suffix(".0")?.to_owned(),
        })
    });
    let shortened = shortened.into_iter().find(is_in_name);
    match found.iter().position(is_in_name) {
        Some(index) => Some(found.swap_remove(index)),
        None => shortened.or(found.into_iter().next()),
    }
}

/// The numbers in `text` that stand alone or after a `v`: `1` and not `11` in `article11.receipt.v1`.
fn numbers(text: &str) -> Vec<String> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        let is_date = from.len() >= 10
            && from
                .bytes()
                .zip("0000-00-00".bytes())
                .all(|(c, form)| if form == b'0' { c.is_ascii_digit() } else { c == form });
        let end = if is_date { 10 } else { from.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(from.len()) };
        if !before.strip_suffix(['v', 'V']).unwrap_or(before).ends_with(|c: char| c.is_alphanumeric()) {
            found.push(from[..end].trim_end_matches('.').to_owned());
        }
        rest = &from[end..];
    }
    found
}

/// `v0_2` for `0.2`.
fn suffix(number: &str) -> String {
    format!("v{}", number.replace(['.', '-'], "_"))
}

/// `name` without a revision such as `_r2` at its end.
fn unrevised<'n>(name: &'n str, mark: &str) -> &'n str {
    name.rsplit_once(mark).filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}

/// The names that the next module and its file may have, the best first.
pub(super) fn names(module: &str, file: &Path, stated: Option<&Stated>) -> impl Iterator<Item = (String, PathBuf)> {
    let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (whole_stem, extension) = file_name.split_at(file_stem(&file_name).len());
    let (mut module, mut stem) = (unrevised(module, "_r").to_owned(), unrevised(whole_stem, "-r").to_owned());
    if let Some(Stated { old, new }) = stated {
        let old_suffix = module.rfind('v').filter(|&start| {
            let (before, number) = (&module[..start], &module[start + 1..]);
            before.ends_with([':', '_']) && number.starts_with(|c: char| c.is_ascii_digit()) && !number.contains(':')
        });
        let start = old_suffix.map_or_else(|| format!("{module}_"), |start| module[..start].to_owned());
        module = start + &suffix(new);
        stem = match old.as_ref().and_then(|old| stem.strip_suffix(old)) {
            Some(start) => format!("{start}{new}"),
            None if numbers(&stem) == [stem.clone()] => new.clone(),
            None => format!("{stem}-{new}"),
        };
    }
    let (file, extension) = (file.to_owned(), extension.to_owned());
    (if stated.is_some() { 1 } else { 2 }..u32::MAX).map(move |revision| {
        let [in_module, in_file] =
            ["_r", "-r"].map(|mark| if revision == 1 { String::new() } else { format!("{mark}{revision}") });
        (format!("{module}{in_module}"), file.with_file_name(format!("{stem}{in_file}{extension}")))
    })
}
