//! The checkout's Rust files, parsed.

use std::fs;
use std::path::Path;

/// Folders whose Rust is not written here.
const FOREIGN: [&str; 4] = ["target", "generated", "node_modules", ".git"];

pub struct Source {
    /// From the folder that was asked for.
    pub path: String,
    pub syntax: syn::File,
}

impl Source {
    pub fn new(path: &str, text: &str) -> Self {
        Self { path: path.to_owned(), syntax: syn::parse_file(text).unwrap_or_else(|error| panic!("{path}: {error}")) }
    }

    /// Each file under `folder` of the checkout.
    pub fn under(folder: &str) -> Vec<Self> {
        let base = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(folder);
        let (mut sources, mut folders) = (Vec::new(), vec![base.clone()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() && !FOREIGN.iter().any(|name| path.ends_with(name)) {
                    folders.push(path);
                } else if path.extension().is_some_and(|extension| extension == "rs") {
                    let name = path.strip_prefix(&base).unwrap().to_string_lossy().replace('\\', "/");
                    sources.push(Self::new(&name, &fs::read_to_string(&path).unwrap()));
                }
            }
        }
        assert!(!sources.is_empty());
        sources.sort_by(|left, right| left.path.cmp(&right.path));
        sources
    }

    /// Its module's path from the crate's root.
    pub fn module(&self) -> Vec<String> {
        let names = self.path.trim_end_matches(".rs").split('/');
        names.filter(|name| !["mod", "lib"].contains(name)).map(str::to_owned).collect()
    }

    /// Each item that is not for tests alone, with the path of the module that it is in.
    pub fn items(&self) -> Vec<(Vec<String>, &syn::Item)> {
        let (mut found, mut modules) = (Vec::new(), vec![(self.module(), &self.syntax.items)]);
        while let Some((module, items)) = modules.pop() {
            for item in items {
                match item {
                    syn::Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                        modules.push(([&module[..], &[ident.to_string()]].concat(), items));
                    }
                    _ if module.iter().any(|name| name == "tests") => {}
                    _ => found.push((module.clone(), item)),
                }
            }
        }
        found
    }
}

/// How many names two paths share at their start.
pub fn shared_length(left: &[String], right: &[String]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}
