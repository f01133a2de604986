//! Writing files: whole or not at all, and only if they differ.

use std::fs;
use std::path::Path;

use crate::error::Problem;

/// `bytes` without the carriage returns that a checkout on Windows adds.
pub(crate) fn without_carriage_returns(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|&byte| byte != b'\r').collect()
}

/// Whether the file had to change.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<bool, Problem> {
    let failed = |cause| Problem::io("write", path, cause);
    // A device or a pipe is written to, not replaced; a link is followed.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes).map(|()| true).map_err(failed);
    }
    if fs::read(path).is_ok_and(|old| without_carriage_returns(&old) == without_carriage_returns(bytes)) {
        return Ok(false);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = target.with_extension(format!("tmp{}", std::process::id()));
    let written = (target.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&draft, bytes))
        .and_then(|()| fs::rename(&draft, &target));
    written.map(|()| true).inspect_err(|_| drop(fs::remove_file(&draft))).map_err(failed)
}
