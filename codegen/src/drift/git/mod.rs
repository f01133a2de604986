//! The files of a checkout as they were at a commit, through the links and submodules that it had then.

mod repository;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

pub(crate) use self::repository::Repository;
use self::repository::line;
use crate::document::read_limited;
use crate::error::Problem;
use crate::load::{Disk, Files};

/// The most links on the way to one file, as on Linux.
const MAX_LINKS: usize = 40;

pub(crate) struct Commit {
    root: Object,
    /// The folders that have been listed, by their path.
    listings: RefCell<HashMap<PathBuf, Listing>>,
}

/// A commit, a folder or a file in a repository.
#[derive(Clone)]
struct Object {
    repository: Rc<Repository>,
    id: String,
}

type Listing = HashMap<String, (Mode, Object)>;

#[derive(Clone, Copy)]
enum Mode {
    File,
    Folder,
    Link,
    Submodule,
}

/// What a path leads to.
enum Entry {
    /// Something outside the checkout, which has no history in it.
    OnDisk,
    /// A folder that was made later. A path may pass through it, as `new/../schemas` does.
    NewFolder,
    Folder(Object),
    File(Object),
    Link(PathBuf),
}

impl Commit {
    /// The commit that `reference` names in the checkout that holds `file`.
    pub fn find(reference: &str, file: &Path) -> Result<Self, Problem> {
        let unknown = |cause| Problem::new(format_args!("git cannot find the commit {reference}: {cause}"));
        let repository = Rc::new(Repository::holding(file).map_err(unknown)?);
        let id = repository
            .run(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")])
            .map_err(|cause| unknown(cause).help("a shallow checkout needs it fetched first"))?;
        Ok(Self { root: Object { repository, id: line(&id) }, listings: RefCell::default() })
    }

    /// The file at `path`, or `None` if the commit has none. A failure of git is an error, and never a missing file.
    pub fn read_if_present(&self, path: &Path) -> Result<Option<Vec<u8>>, Problem> {
        match self.read(path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Problem::io("read", path, cause)),
        }
    }

    /// The path of every file in the commit, but for those in submodules.
    pub fn files(&self) -> Result<Vec<PathBuf>, Problem> {
        let Object { repository, id } = &self.root;
        let names = repository.run(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", id]);
        let names = names.map_err(|cause| Problem::io("list the files of", &repository.top, cause))?;
        Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(|name| repository.top.join(name)).collect())
    }

    /// Follows `path` one name at a time, as the file system would. Gives the path without links, and what is there.
    fn resolve(&self, path: &Path) -> io::Result<(PathBuf, Entry)> {
        let mut path = std::path::absolute(path)?;
        'links: for _ in 0..=MAX_LINKS {
            let (mut here, mut entries) = (PathBuf::new(), Vec::new());
            let mut parts = path.components();
            while let Some(part) = parts.next() {
                match (part, entries.last()) {
                    (Component::CurDir, _) => {}
                    (Component::ParentDir, _) => entries.truncate(entries.len() - usize::from(here.pop())),
                    (_, parent) => match self.child(parent.unwrap_or(&Entry::OnDisk), &here, part.as_os_str())? {
                        Entry::Link(target) => {
                            path = here.join(target).components().chain(parts).collect();
                            continue 'links;
                        }
                        entry => {
                            here.push(part);
                            entries.push(entry);
                        }
                    },
                }
            }
            return Ok((here, entries.pop().unwrap_or(Entry::OnDisk)));
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }

    /// What `name` is in `parent`, which is at `folder`.
    fn child(&self, parent: &Entry, folder: &Path, name: &OsStr) -> io::Result<Entry> {
        let path = folder.join(name);
        let tree = match parent {
            Entry::Folder(tree) => tree,
            Entry::NewFolder if path.is_dir() => return Ok(Entry::NewFolder),
            Entry::File(_) | Entry::Link(_) | Entry::NewFolder => return Err(missing()),
            Entry::OnDisk => {
                return Ok(match fs::read_link(&path) {
                    Ok(target) => Entry::Link(target),
                    Err(_) if is_top(&path, &self.root.repository) => Entry::Folder(self.root.clone()),
                    Err(_) => Entry::OnDisk,
                });
            }
        };
        let mut listings = self.listings.borrow_mut();
        if !listings.contains_key(folder) {
            listings.insert(folder.to_owned(), tree.list()?);
        }
        Ok(match listings[folder].get(&*name.to_string_lossy()).cloned() {
            Some((Mode::File, file)) => Entry::File(file),
            Some((Mode::Folder, tree)) => Entry::Folder(tree),
            Some((Mode::Link, link)) => Entry::Link(line(&link.bytes()?).into()),
            Some((Mode::Submodule, Object { id, .. })) => {
                let tree = submodule(&path, id)?;
                // It is a folder from now on, so that git is asked only once.
                let listing = listings.entry(folder.to_owned()).or_default();
                listing.insert(name.to_string_lossy().into_owned(), (Mode::Folder, tree.clone()));
                Entry::Folder(tree)
            }
            None if path.is_dir() && !path.is_symlink() => Entry::NewFolder,
            // A link that was never committed may still lead to a file that was.
            None => Entry::Link(fs::read_link(&path).map_err(|_| missing())?),
        })
    }
}

fn missing() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "the commit has no such file")
}

fn is_top(folder: &Path, repository: &Repository) -> bool {
    dunce::canonicalize(folder).is_ok_and(|folder| folder == repository.top)
}

/// The commit `id` of the submodule in `folder`.
fn submodule(folder: &Path, id: String) -> io::Result<Object> {
    let has_it =
        |repository: &Repository| is_top(folder, repository) && repository.run(&["cat-file", "-e", &id]).is_ok();
    match Repository::around(folder).ok().filter(has_it) {
        Some(repository) => Ok(Object { repository: Rc::new(repository), id }),
        None => Err(io::Error::other(format!(
            "the submodule {} lacks the commit {id}: check it out, and fetch its history",
            folder.display()
        ))),
    }
}

impl Object {
    fn bytes(&self) -> io::Result<Vec<u8>> {
        self.repository.run(&["cat-file", "blob", &self.id])
    }

    fn list(&self) -> io::Result<Listing> {
        let rows = self.repository.run(&["ls-tree", "-z", "--full-tree", &self.id])?;
        // A row is `MODE TYPE ID`, a tab, and the name.
        let parse = |row: &str| {
            let (details, name) = row.split_once('\t')?;
            let mode = match details.split_once(' ')?.0 {
                "040000" => Mode::Folder,
                "120000" => Mode::Link,
                "160000" => Mode::Submodule,
                _ => Mode::File,
            };
            let id = details.rsplit_once(' ')?.1.to_owned();
            Some((name.to_owned(), (mode, Self { repository: self.repository.clone(), id })))
        };
        Ok(String::from_utf8_lossy(&rows).split('\0').filter_map(parse).collect())
    }
}

impl Files for Commit {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.resolve(path)? {
            (real, Entry::OnDisk) => Disk.read(&real),
            // Generated code may well be larger than a schema.
            (_, Entry::File(file)) if path.extension().is_some_and(|extension| extension == "rs") => file.bytes(),
            (_, Entry::File(file)) => read_limited(&file.bytes()?[..]),
            (_, Entry::NewFolder) => Err(missing()),
            (_, Entry::Folder(_) | Entry::Link(_)) => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn list(&self, path: &Path) -> Option<Vec<PathBuf>> {
        match self.resolve(path).ok()? {
            (_, Entry::OnDisk) => Disk.list(path),
            (_, Entry::Folder(tree)) => Some(tree.list().ok()?.into_keys().map(|name| path.join(name)).collect()),
            (_, Entry::File(_) | Entry::Link(_) | Entry::NewFolder) => None,
        }
    }
}
