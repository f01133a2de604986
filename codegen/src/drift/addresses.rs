//! Where the publisher has each file of a schema.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::error::Problem;
use crate::load::{Loaded, Written, absolute, split_pointer};
use crate::project::{Entry, Project};
use crate::schema::File;

pub(super) struct Addresses {
    inputs: Vec<Input>,
    stored: HashMap<PathBuf, String>,
}

/// A file that the configuration names.
struct Input {
    path: PathBuf,
    /// What its references are resolved against: its `$id`, or else where it is on disk.
    base: String,
    address: String,
}

impl Addresses {
    pub fn new(
        project: &Project,
        entry: &Entry,
        upstream: Option<&str>,
        loaded: &Loaded,
        written: &Written,
    ) -> Result<Self, Problem> {
        let graph = &loaded.graph;
        let roots = loaded.roots.iter().filter_map(|&root| Some(&graph[graph[root].origin.as_ref()?.file]));
        let mut inputs = Vec::new();
        for (index, file) in roots.enumerate() {
            let upstream = if index == 0 { upstream } else { None };
            inputs.extend(input(file, upstream)?);
        }

        let mut stored: HashMap<_, _> = inputs.iter().map(|it| (it.path.clone(), it.address.clone())).collect();
        for file in graph.files.iter().chain(written.files()) {
            let Some(path) = file.path.as_deref().map(absolute).filter(|it| !stored.contains_key(it)) else { continue };
            let is_mapped = entry.config.map_url.keys().any(|prefix| file.uri.starts_with(prefix));
            let address = configured(project, &path).or_else(|| referenced(&inputs, &file.uri, is_mapped));
            let Some(address) = address.filter(|address| is_web(address)) else {
                let help = "give it a `[[schema]]` of its own with an `upstream`";
                return Err(Problem::new("no web address is known for this file")
                    .in_file(&file.document.name)
                    .help(help));
            };
            stored.insert(path, address);
        }
        Ok(Self { inputs, stored })
    }

    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.iter().any(|input| input.path == path)
    }

    pub fn of_stored(&self, path: &Path) -> Option<&str> {
        self.stored.get(path).map(String::as_str)
    }

    /// For a file that the stored version does not have. It has to be in an input's folder, or below it.
    pub fn of_new(&self, path: &Path) -> Option<String> {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
        self.inputs.iter().find_map(|input| {
            let names = path.strip_prefix(input.path.parent()?).ok()?.iter();
            let names = names.map(|name| utf8_percent_encode(&name.to_string_lossy(), ESCAPED).to_string());
            joined(&input.address, &names.collect::<Vec<_>>().join("/"))
        })
    }
}

fn input(file: &File, upstream: Option<&str>) -> Result<Option<Input>, Problem> {
    let Some(path) = &file.path else { return Ok(None) };
    let id = ["$id", "id"].into_iter().find_map(|keyword| file.document.value.get(keyword)?.as_str());
    let Some(address) = upstream.or(id).filter(|address| is_web(address)) else {
        let help = "set `upstream` for it in the configuration, or `frozen = true` if it has no publisher";
        return Err(Problem::new("the schema has no web address as its `$id`").in_file(&file.document.name).help(help));
    };
    let base = id.and_then(|id| joined(&file.uri, id.split('#').next()?)).unwrap_or_else(|| file.uri.clone());
    Ok(Some(Input { path: absolute(path), base, address: address.to_owned() }))
}

/// The `upstream` of another module that is made of the file at `path`.
fn configured(project: &Project, path: &Path) -> Option<String> {
    let is_its_file = |name: &String| absolute(split_pointer(name.as_ref()).0) == path;
    let owners = project.entries.iter().filter(|entry| entry.config.source_names().first().is_some_and(is_its_file));
    owners.filter_map(|entry| entry.upstream.clone()).next()
}

/// A file that was referred to as `uri` stands to the nearest input's address as `uri` stands to that input's base.
/// With `upstream = "https://host/v1/api.yaml"`, the file `pet.yaml` beside the input is at `https://host/v1/pet.yaml`.
fn referenced(inputs: &[Input], uri: &str, is_mapped: bool) -> Option<String> {
    // The scheme, the empty part between the two slashes, and the host.
    const ORIGIN: usize = 3;
    let parts: Vec<&str> = uri.split('/').collect();
    let distances = inputs.iter().map(|input| {
        let folders: Vec<&str> = input.base.rsplit_once('/').map_or("", |(folder, _)| folder).split('/').collect();
        let shared = folders.iter().zip(&parts).take_while(|(a, b)| a == b).count();
        (shared, folders.len() - shared, input)
    });
    let (shared, up, input) = distances.max_by_key(|&(shared, up, _)| (shared, std::cmp::Reverse(up)))?;
    if shared < ORIGIN || is_mapped && up > 0 {
        return Some(uri.to_owned());
    }
    joined(&input.address, &format!("./{}{}", "../".repeat(up), parts[shared..].join("/")))
}

fn joined(base: &str, reference: &str) -> Option<String> {
    let base = referencing::uri::from_str(base.split('#').next()?).ok()?;
    Some(referencing::uri::resolve_against(&base.borrow(), reference).ok()?.as_str().to_owned())
}

pub(crate) fn is_web(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}
