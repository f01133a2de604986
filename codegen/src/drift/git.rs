//! The files of a checkout as they were at a commit.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::document::read_limited;
use crate::error::Problem;
use crate::load::{Disk, Files, absolute};
use crate::project::relative;

pub(crate) struct Commit {
    /// A folder of the checkout, and how many levels below its top that is.
    folder: PathBuf,
    depth: usize,
    id: String,
}

fn git(folder: &Path, arguments: &[&str]) -> io::Result<Vec<u8>> {
    let output = Command::new("git").current_dir(folder).args(arguments).stdin(Stdio::null()).output()?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => {
            Err(io::Error::new(io::ErrorKind::NotFound, String::from_utf8_lossy(&output.stderr).trim().to_owned()))
        }
    }
}

impl Commit {
    /// The commit that `reference` names in the checkout that holds `file`.
    pub fn find(reference: &str, file: &Path) -> Result<Self, Problem> {
        let file = absolute(file);
        let folder = file.parent().unwrap_or(&file).to_owned();
        let ask = |arguments: &[&str]| {
            let answer = git(&folder, arguments)
                .map_err(|cause| Problem::new(format_args!("git cannot find the commit {reference}: {cause}")));
            Ok::<_, Problem>(
                String::from_utf8_lossy(
                    &answer.map_err(|problem| problem.help("a shallow checkout needs it fetched first"))?,
                )
                .trim()
                .to_owned(),
            )
        };
        let id = ask(&["rev-parse", "--verify", "--end-of-options", &format!("{reference}^{{commit}}")])?;
        let depth = ask(&["rev-parse", "--show-prefix"])?.matches('/').count();
        Ok(Self { folder, depth, id })
    }
}

impl Files for Commit {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let from_folder = relative(path, &self.folder);
        // What lies outside the checkout has no history in it.
        if from_folder.split('/').take_while(|part| *part == "..").count() > self.depth {
            return Disk.read(path);
        }
        let bytes = git(&self.folder, &["cat-file", "blob", &format!("{}:./{from_folder}", self.id)])?;
        // Generated code may well be larger than a schema.
        if path.extension().is_some_and(|extension| extension == "rs") { Ok(bytes) } else { read_limited(&bytes[..]) }
    }
}
