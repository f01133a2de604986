//! Addresses, and the files behind them. Nothing here touches the network.

use std::io;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::config::{Config, Draft};
use crate::document::read_limited;

/// Where schema files come from: the disk, or another version of it.
pub(crate) trait Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What is in `path`, if that is a folder.
    fn list(&self, path: &Path) -> Option<Vec<PathBuf>> {
        Some(std::fs::read_dir(path).ok()?.flatten().map(|entry| entry.path()).collect())
    }
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        read_limited(std::fs::File::open(path)?)
    }
}

/// `FILE#/POINTER` in its two parts.
pub(crate) fn split_pointer(name: &Path) -> (&Path, Option<&str>) {
    let split = name.to_str().and_then(|name| {
        let at = name.find("#/").or_else(|| name.strip_suffix('#').map(str::len))?;
        Some((Path::new(&name[..at]), Some(&name[at + 1..]).filter(|pointer| !pointer.is_empty())))
    });
    split.unwrap_or((name, None))
}

/// `path` from the root, with no `.` or `..`.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => drop(clean.pop()),
            part => clean.push(part),
        }
    }
    clean
}

/// `path` as it is reached from `folder`, with forward slashes.
#[cfg(feature = "cli")]
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    let (path, folder) = (absolute(path), absolute(&folder.join(".")));
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    folder.components().skip(shared).map(|_| "..".into()).chain(down).collect::<Vec<_>>().join("/")
}

pub(super) fn file_uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let path = absolute(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

const ESCAPED_IN_FRAGMENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'~').remove(b'$').remove(b'-').remove(b'_').remove(b'.').remove(b':');

/// `pointer` as the fragment of a reference.
pub(crate) fn fragment(pointer: &str) -> String {
    format!("#{}", utf8_percent_encode(pointer, ESCAPED_IN_FRAGMENT))
}

fn decoded(text: &str) -> PathBuf {
    PathBuf::from(&*percent_decode_str(text).decode_utf8_lossy())
}

/// `reference` without its fragment, resolved against `base`. Characters that authors leave unescaped are allowed.
pub(super) fn resolve(base: &str, reference: &str) -> Option<String> {
    const ESCAPED: &AsciiSet =
        &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'{').add(b'}').add(b'|').add(b'^');
    let address = reference.split('#').next().unwrap_or_default();
    if address.is_empty() {
        return Some(base.to_owned());
    }
    let base = referencing::uri::from_str(base).ok()?;
    let address = utf8_percent_encode(address, ESCAPED).to_string();
    Some(referencing::uri::resolve_against(&base.borrow(), &address).ok()?.as_str().to_owned())
}

/// The published meta-schema at `uri`.
pub(super) fn built_in(uri: &str) -> Option<Value> {
    let uri = Draft::from_uri(uri).map_or(uri, |draft| draft.uri());
    if !uri.contains("://json-schema.org/") {
        return None;
    }
    let resolver = referencing::SPECIFICATIONS.resolver(referencing::uri::from_str(uri).ok()?);
    Some(resolver.lookup("#").ok()?.contents().clone())
}

/// The local file for `uri`, which `reference` in the file `referrer` resolves to.
pub(super) fn path_for(config: &Config, uri: &str, reference: &str, referrer: Option<&Path>) -> Option<PathBuf> {
    // In reverse order the longest prefix comes first.
    let mut prefixes = config.map_url.iter().rev();
    if let Some((rest, folder)) = prefixes.find_map(|(prefix, folder)| Some((uri.strip_prefix(prefix)?, folder))) {
        let (folder, rest) = (config.base.join(folder), decoded(rest.trim_start_matches('/')));
        let inside = rest.components().all(|part| matches!(part, Component::Normal(_)));
        return inside.then(|| if rest.as_os_str().is_empty() { folder } else { folder.join(rest) });
    }
    if let Some(path) = uri.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" }) {
        let path = decoded(path);
        let relative = std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned()));
        return Some(relative.unwrap_or(path));
    }
    // A schema with a web address as its `$id` usually has its neighbours beside it on disk too.
    let address = reference.split('#').next()?;
    let folder = referrer?.parent()?;
    (!address.contains(':') && !address.starts_with('/')).then(|| folder.join(decoded(address)))
}

/// `path`, and then what it may be short for, as SchemaStore's `grunt-task` is for `grunt-task.json`.
pub(super) fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    ["", ".json", ".schema.json", ".yaml", ".yml"].into_iter().map(|extension| {
        let mut name = path.as_os_str().to_owned();
        name.push(extension);
        name.into()
    })
}
