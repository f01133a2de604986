//! `exactify generate`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Options, Status, counted, print, say, warn};
use crate::Generated;
use crate::error::{Error, Problem};
use crate::load::Disk;
use crate::output::{self, without_carriage_returns};
use crate::print::dependency_lines;
use crate::project::{Outputs, Project, is_generated};

/// A diff is cut off after this many lines for each file.
const MAX_DIFF_LINES: usize = 200;

/// Generate Rust types from schemas, or everything in exactify.toml
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  exactify generate order.schema.json -o src/order.rs
  exactify generate order.yaml customer.yaml -o src/schemas.rs     a module for each
  exactify generate openapi.yaml -o src/api.rs                     every schema and body in it
  exactify generate 'openapi.yaml#/components/schemas/Pet'         that one, and what it needs
  exactify generate api.json --map-url https://example.com/schemas/=vendor
  exactify generate                                                everything in exactify.toml
  exactify generate --check                                        in CI: fail if that is stale")]
pub(super) struct Arguments {
    /// Schemas, OpenAPI descriptions or CRDs in JSON or YAML, FILE#/POINTER, a folder, or - for standard input [default: those in exactify.toml]
    #[arg(value_name = "SCHEMA")]
    schemas: Vec<PathBuf>,
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", requires = "schemas")]
    output: Option<PathBuf>,
    /// The configuration to generate from [default: exactify.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "schemas")]
    config: Option<PathBuf>,
    /// Write nothing; show a diff and exit 1 if the files on disk are not current
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(arguments: Arguments, regenerate: &str) -> Result<Status, Error> {
    if arguments.schemas.is_empty() {
        arguments.options.expect_none()?;
        let project = Project::open(arguments.config.as_deref().unwrap_or("exactify.toml".as_ref()), &Disk)?;
        warn(&project.warnings);
        let outputs = project.outputs(&Disk)?;
        outputs.modules.iter().for_each(|module| warn(module.warnings()));
        return if arguments.check {
            check(&outputs.files, &project.orphans(&outputs), regenerate)
        } else {
            project.expect_no_foreign_file(&outputs)?;
            write(&project, &outputs, &mut |line| print(&format!("{line}\n")))
        };
    }
    let generated = arguments.options.config(&arguments.schemas)?.generate()?;
    warn(generated.warnings());
    match (arguments.output, arguments.check) {
        (Some(file), true) => {
            return check(&BTreeMap::from([(file, generated.code().to_owned())]), &[], "this command without --check");
        }
        (None, true) => {
            return Err(Problem::new("--check has no file to compare with").help("name it with `-o FILE`").into());
        }
        (Some(file), false) if generated.files_read().iter().any(|input| is_same_file(input, &file)) => {
            return Err(Problem::io("write", &file, "it is one of the schemas").into());
        }
        (Some(file), false) => {
            let verb =
                if output::write_atomically(&file, generated.code().as_bytes())? { "wrote" } else { "unchanged:" };
            say(format_args!("{verb} {}", file.display()));
        }
        (None, false) => print(generated.code())?,
    }
    name_the_dependencies(std::slice::from_ref(&generated));
    Ok(Status::Fine)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

fn name_the_dependencies(modules: &[Generated]) {
    let features = modules.iter().flat_map(|module| module.features.iter().copied()).collect();
    say("The code needs this under [dependencies], with the `git` or `path` that exactify came from:");
    for line in dependency_lines(&features, modules.iter().any(|module| module.is_for_kube)) {
        say(format_args!("  {line}"));
    }
}

/// Brings the output folder up to date, and tells `report` of each file.
pub(super) fn write(
    project: &Project,
    outputs: &Outputs,
    report: &mut dyn FnMut(String) -> Result<(), Problem>,
) -> Result<Status, Error> {
    let mut changes = 0;
    for (path, text) in &outputs.files {
        if output::write_atomically(path, text.as_bytes())? {
            report(format!("wrote {}", path.display()))?;
            changes += 1;
        }
    }
    for orphan in project.orphans(outputs) {
        // Only what exactify wrote is exactify's to delete.
        if is_generated(&orphan) {
            fs::remove_file(&orphan).map_err(|cause| Problem::io("remove", &orphan, cause))?;
            report(format!("removed {}", orphan.display()))?;
            changes += 1;
        } else {
            say(format_args!(
                "warning: {} was not generated; move it out of {}",
                orphan.display(),
                project.out_dir.display()
            ));
        }
    }
    if changes == 0 {
        report(format!("{} is current: {}", project.out_dir.display(), counted(outputs.modules.len(), "module")))?;
    } else {
        name_the_dependencies(&outputs.modules);
    }
    Ok(Status::Fine)
}

fn check(expected: &BTreeMap<PathBuf, String>, orphans: &[PathBuf], regenerate: &str) -> Result<Status, Error> {
    let mut findings = 0;
    let wanted = expected.iter().map(|(path, text)| (path, Some(text.as_str())));
    for (path, wanted) in wanted.chain(orphans.iter().map(|path| (path, None))) {
        let found =
            fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&without_carriage_returns(&bytes)).into_owned());
        let state = match (&found, wanted) {
            (Some(found), Some(wanted)) if found == wanted => continue,
            (Some(_), Some(_)) => "stale or edited by hand",
            (None, _) => "missing",
            (_, None) => "orphaned: no schema generates it",
        };
        findings += 1;
        print(&format!(
            "{} is {state}\n{}",
            path.display(),
            diff(path, &found.unwrap_or_default(), wanted.unwrap_or_default())
        ))?;
    }
    if findings == 0 {
        print(&format!("{} current\n", counted(expected.len(), "generated file")))?;
        return Ok(Status::Fine);
    }
    say(format_args!("{} not current: run `{regenerate}`", counted(findings, "generated file")));
    Ok(Status::Finding)
}

fn diff(path: &Path, found: &str, wanted: &str) -> String {
    let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(found, wanted);
    let text = diff
        .unified_diff()
        .header(&format!("{} (on disk)", path.display()), &format!("{} (generated)", path.display()))
        .to_string();
    let left_out = text.lines().count().saturating_sub(MAX_DIFF_LINES);
    let shown: String = text.lines().take(MAX_DIFF_LINES).map(|line| crate::error::clipped(line, 240) + "\n").collect();
    if left_out == 0 { shown } else { format!("{shown}… and {}\n", counted(left_out, "more line")) }
}
