//! Writing files, and only if they differ.

use std::path::Path;
use std::{fs, io};

use crate::error::Problem;

/// `bytes` without the carriage returns that a checkout on Windows adds.
pub(crate) fn without_carriage_returns(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|&byte| byte != b'\r').collect()
}

/// Writes in place, for a build script: Cargo runs one that was interrupted again. Gives whether the file changed.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<bool, Problem> {
    if_different(path, bytes, || fs::write(path, bytes))
}

/// Writes whole or not at all, and keeps the file's mode and owner. Gives whether the file changed.
#[cfg(feature = "cli")]
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<bool, Problem> {
    // A device or a pipe is written to, and a link is followed: neither is replaced.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return write(path, bytes);
    }
    if_different(path, bytes, || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
        io::Write::write_all(&mut file, bytes)?;
        file.commit()
    })
}

fn if_different(path: &Path, bytes: &[u8], write: impl FnOnce() -> io::Result<()>) -> Result<bool, Problem> {
    let is_same = |old: Vec<u8>| without_carriage_returns(&old) == without_carriage_returns(bytes);
    if path.is_file() && fs::read(path).is_ok_and(is_same) {
        return Ok(false);
    }
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write());
    written.map(|()| true).map_err(|cause| Problem::io("write", path, cause))
}
