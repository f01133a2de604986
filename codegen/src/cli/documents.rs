//! The user's own documents, from files and folders.

use std::path::{Path, PathBuf};

use exactify_runtime::__private::generator::from_json;
use serde_json::Value;

use crate::document::{decode, yaml};
use crate::error::Problem;

/// The largest file of documents, in bytes.
const MAX_DOCUMENTS_SIZE: u64 = 256 << 20;

/// One of the user's documents, as it was written. It has no value if it is not JSON.
pub(super) struct UserDocument {
    pub label: String,
    pub text: String,
    pub value: Option<Value>,
    /// Whether `text` was made from what the user wrote, so that a line in it means nothing to them.
    pub is_rewritten: bool,
}

/// The documents of each of `paths`, which has to have some.
pub(super) fn read(paths: &[PathBuf], version: yaml::Version) -> Result<Vec<UserDocument>, Problem> {
    let mut documents = Vec::new();
    for path in paths {
        let before = documents.len();
        collect(path, version, &mut documents)?;
        if documents.len() == before {
            return Err(Problem::io("use", path, "it holds no document"));
        }
    }
    Ok(documents)
}

/// The error for a document among several schemas.
pub(super) fn ambiguous(document: &UserDocument) -> Problem {
    let message = format!("there are several schemas, and nothing says which {} is for", document.label);
    Problem::new(message).help("name one as `FILE#/POINTER`")
}

fn collect(path: &Path, version: yaml::Version, documents: &mut Vec<UserDocument>) -> Result<(), Problem> {
    let unreadable = |cause| Problem::io("read", path, cause);
    let extension = |path: &Path| {
        path.extension().and_then(|extension| extension.to_str()).unwrap_or_default().to_ascii_lowercase()
    };
    if path.is_dir() {
        let mut entries: Vec<_> =
            std::fs::read_dir(path).and_then(Iterator::collect::<Result<_, _>>).map_err(unreadable)?;
        entries.sort_by_key(std::fs::DirEntry::path);
        // A link to a folder is not followed, since it may lead back here.
        entries.retain(|entry| {
            entry.file_type().is_ok_and(|kind| kind.is_dir())
                || ["json", "jsonl", "ndjson", "yaml", "yml"].contains(&&*extension(&entry.path()))
        });
        return entries.iter().try_for_each(|entry| collect(&entry.path(), version, documents));
    }
    if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_DOCUMENTS_SIZE {
        return Err(Problem::io(
            "read",
            path,
            format_args!("it is larger than the limit of {} MiB", MAX_DOCUMENTS_SIZE >> 20),
        )
        .help("split it"));
    }
    let (name, bytes) = (path.to_string_lossy(), std::fs::read(path).map_err(unreadable)?);
    let document = |label: String, text: &str| UserDocument {
        label,
        text: text.to_owned(),
        value: from_json(text.as_bytes()).ok(),
        is_rewritten: false,
    };
    match &*extension(path) {
        "yaml" | "yml" => {
            let stream = yaml::to_json(&decode(&name, &bytes)?, Some(version)).map_err(|it| it.in_file(&name))?;
            for yaml::Converted { line, json } in &stream {
                let label = if stream.len() > 1 { format!("{name}:{line}") } else { name.to_string() };
                documents.push(UserDocument { is_rewritten: true, ..document(label, json) });
            }
        }
        "jsonl" | "ndjson" => {
            let text = decode(&name, &bytes)?;
            let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
            documents.extend(lines.map(|(line, number)| document(format!("{name}:{number}"), line)));
        }
        _ => documents.push(document(name.to_string(), &decode(&name, &bytes)?)),
    }
    Ok(())
}
