//! Finds the git repository of a file, and runs git in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use crate::load::{absolute, relative};

pub(crate) struct Repository {
    /// The top of the working tree, with no link in it.
    pub(super) top: PathBuf,
    git_dir: PathBuf,
}

impl Repository {
    /// The repository whose working tree holds `file`.
    pub fn holding(file: &Path) -> io::Result<Self> {
        let file = absolute(file);
        let folder = dunce::canonicalize(file.parent().unwrap_or(&file))?;
        let around = Self::around(&folder);
        // A hook gets `GIT_DIR` alone, and git then takes whatever folder it runs in for the top. So the environment
        // counts only for a repository that cannot be found from the folder.
        let named = env::var_os("GIT_DIR").and_then(|_| Self::ask(|| Command::new("git")).ok());
        match (around, named.filter(|named| folder.starts_with(&named.top))) {
            (Ok(around), Some(named)) if named.git_dir != around.git_dir && env::var_os("GIT_WORK_TREE").is_some() => {
                Ok(named)
            }
            (Err(_), Some(named)) => Ok(named),
            (around, _) => around,
        }
    }

    /// The nearest repository in `folder` or above it.
    pub(super) fn around(folder: &Path) -> io::Result<Self> {
        Self::ask(|| git_in(folder))
    }

    fn ask(git: impl Fn() -> Command) -> io::Result<Self> {
        let path = |question| dunce::canonicalize(line(&output(git().args(["rev-parse", question]))?));
        Ok(Self { top: path("--show-toplevel")?, git_dir: path("--absolute-git-dir")? })
    }

    /// What git prints for `arguments`.
    pub(super) fn run(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        output(git_in(&self.top).env("GIT_DIR", &self.git_dir).args(arguments))
    }

    /// The path of `file` from the top, if it is in the working tree. A link gives the file that it leads to.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        // A removed file has no real path.
        let file = dunce::canonicalize(file).unwrap_or_else(|_| absolute(file));
        file.starts_with(&self.top).then(|| relative(&file, &self.top))
    }
}

/// git, run in `folder` and blind to the repository that the environment names.
fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_COMMON_DIR");
    git
}

fn output(git: &mut Command) -> io::Result<Vec<u8>> {
    let output = git.stdin(Stdio::null()).output().map_err(|cause| io::Error::other(format!("git: {cause}")))?;
    if output.status.success() { Ok(output.stdout) } else { Err(io::Error::other(line(&output.stderr))) }
}

/// An answer of git's without its line ending.
pub(super) fn line(answer: &[u8]) -> String {
    String::from_utf8_lossy(answer).trim_end_matches(['\r', '\n']).to_owned()
}
