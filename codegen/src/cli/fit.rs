//! `exactify fit`.

use std::path::PathBuf;

use exactify_runtime::__private::generator::from_json_by_serde;
use serde_json::Value;

use super::documents::{self, UserDocument};
use super::{Options, Status, counted, print, say};
use crate::config::Group;
use crate::document::yaml;
use crate::error::{Error, Problem, clipped, printable};
use crate::fit::{Fitted, OverlayFile, fit};
use crate::load::{Disk, Loaded, absolute, load};
use crate::output;

/// How many documents that cannot be fitted are named.
const MAX_SHOWN: usize = 20;

/// Write the smallest overlay under which a schema accepts some documents
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  exactify fit 'api.yaml#/components/schemas/Job' recorded.jsonl -o api.overlay.yaml
  exactify generate api.yaml --overlay api.overlay.yaml -o src/api.rs
  exactify fit 'api.yaml#/components/schemas/Job' today.jsonl -o api.overlay.yaml --check

It exits 1 if a document cannot be fitted, or with --check if any departs.")]
pub(super) struct Arguments {
    /// A schema, CRDs, FILE#/POINTER for a schema inside a file, or - for standard input
    schema: PathBuf,
    /// Files of JSON, JSON Lines or YAML, and folders of them
    #[arg(value_name = "DOCUMENT", required = true)]
    documents: Vec<PathBuf>,
    /// The overlay, which is added to if it exists [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write nothing; exit 1 if a document departs from the schema with its overlays
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: Arguments) -> Result<Status, Error> {
    let mut config = arguments.options.config(&[&arguments.schema])?.without(Group::Shaping);
    let overlay = match &arguments.output {
        Some(path) => OverlayFile::open(path)?,
        None => OverlayFile::unsaved("(standard output)".as_ref()),
    };
    config.overlay.retain(|path| absolute(path) != absolute(&overlay.path));

    let loaded = load(&if overlay.exists() { config.clone().overlay(&overlay.path) } else { config.clone() }, &Disk)?;
    let is_for_kubernetes = loaded.subjects.iter().any(|subject| loaded.is_for_kubernetes(subject.node));
    let version = if is_for_kubernetes { yaml::Version::Kubernetes } else { yaml::Version::Core };
    let documents = documents::read(&arguments.documents, version)?;
    let values = documents.iter().map(value).collect::<Result<Vec<Value>, _>>()?;
    let subject = |loaded: &Loaded, index: usize| {
        let mut nodes = loaded.subjects.iter().map(|subject| subject.node);
        let found = nodes.find(|&node| loaded.subjects.len() == 1 || loaded.is_resource_for(node, &values[index]));
        found.ok_or_else(|| documents::ambiguous(&documents[index]))
    };

    let fitted = fit(&config, overlay, &values, &subject)?;
    let (mut summary, overlay) = (summary(&fitted, &documents), &fitted.overlay);
    match &arguments.output {
        _ if arguments.check => print(&summary)?,
        Some(path) => {
            if overlay.added() > 0 || !overlay.exists() {
                output::write_atomically(path, overlay.text()?.as_bytes())?;
                summary += &format!("wrote {} to {}\n", counted(overlay.added(), "action"), path.display());
            }
            print(&summary)?;
        }
        None => {
            print(&overlay.text()?)?;
            say(summary.trim_end());
        }
    }
    let is_finding = !fitted.unfitted.is_empty() || arguments.check && fitted.departing > 0;
    Ok(if is_finding { Status::Finding } else { Status::Fine })
}

/// A long number is rounded, which changes no rule that it breaks.
fn value(document: &UserDocument) -> Result<Value, Problem> {
    from_json_by_serde(document.text.as_bytes())
        .map_err(|error| Problem::new(format_args!("{} is not JSON: {error}", document.label)))
}

fn summary(fitted: &Fitted, documents: &[UserDocument]) -> String {
    let mut text = String::new();
    for repair in &fitted.repairs {
        let (place, reason) = (printable(&repair.place), printable(&clipped(&repair.reason, 200)));
        text += &format!("{:>7}  {place}: {reason}\n", repair.documents);
    }
    for (index, reason) in fitted.unfitted.iter().take(MAX_SHOWN) {
        text += &format!("cannot fit {}: {reason}\n", printable(&documents[*index].label));
    }
    text += &format!("{} of {} departed", fitted.departing, counted(documents.len(), "document"));
    if !fitted.unfitted.is_empty() {
        text += &format!(", and {} cannot be fitted", fitted.unfitted.len());
    }
    text + "\n"
}
