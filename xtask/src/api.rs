//! `cargo xtask api`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::generator::{Generator, Project, for_each};
use crate::{Result, corpus};

/// Have drift compare the code that an earlier release generates with today's, and print each break
#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier release's `exactify` command. `.ci/release-1` builds it and prints its path
    #[arg(value_name = "OLD_COMMAND")]
    old: PathBuf,
    /// Corpora [default: every schema in ../shared]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    generator: Generator,
}

/// What is needed here of the report of `drift --format json`.
#[derive(Deserialize)]
struct Report {
    schemas: Vec<SchemaReport>,
}

#[derive(Deserialize)]
struct SchemaReport {
    rust_api: Api,
}

#[derive(Deserialize)]
struct Api {
    changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Change {
    bump: Bump,
    message: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

/// What a program for one schema's old code would meet.
#[derive(Default)]
struct Breaks {
    /// Members that were put in a `Box` to bound a type's size, and the `Copy` that is lost by it.
    boxes: Vec<String>,
    others: Vec<String>,
}

pub fn run(Arguments { old, paths, generator }: Arguments) -> crate::Outcome {
    let (old, inputs) = (Generator::at(old), corpus::schemas(&paths)?);
    let results = for_each(&inputs, |project| compare(&old, &generator, project))?;
    let (mut compared, mut boxes, mut others) = (0, 0, 0);
    for (input, breaks) in inputs.iter().zip(results) {
        let Some(breaks) = breaks else { continue };
        for (label, messages) in [("boxed", &breaks.boxes), ("break", &breaks.others)] {
            messages.iter().for_each(|message| println!("{label}: {}: {message}", input.place.display()));
        }
        (compared, boxes, others) = (compared + 1, boxes + breaks.boxes.len(), others + breaks.others.len());
    }
    let refused = inputs.len() - compared;
    println!(
        "{compared} schemas compared, {refused} refused by the old command: {others} breaks, and {boxes} by new boxes"
    );
    Ok(compared > 0 && others == 0)
}

/// Checks in the old code, which is what `drift --against` compares with. `None` if there is no old code.
fn compare(old: &Generator, new: &Generator, project: &Project<'_>) -> Result<Option<Breaks>> {
    if old.generate(project)?.code.is_none() {
        return Ok(None);
    }
    let settings = ["-c", "user.name=xtask", "-c", "user.email=xtask@localhost", "-c", "commit.gpgSign=false"];
    for arguments in [&["init"][..], &["add", "--force", "."], &["commit", "--no-verify", "--message", "Old code"]] {
        let output = project.run(Path::new("git"), &[&settings, arguments].concat())?;
        if !output.status.success() {
            return Err(format!("git {}: {}", arguments[0], String::from_utf8_lossy(&output.stderr)).into());
        }
    }
    let output = new.drift(project, &["--against", "HEAD", "--format", "json", "--fail-on", "none"])?;
    if !output.status.success() {
        let cause = format!("drift failed: {}", String::from_utf8_lossy(&output.stderr));
        return Ok(Some(Breaks { others: vec![cause], ..Breaks::default() }));
    }
    let report: Report = serde_json::from_slice(&output.stdout)?;
    let changes = report.schemas.into_iter().flat_map(|schema| schema.rust_api.changes);
    Ok(Some(sorted(changes.filter(|change| change.bump == Bump::Major).map(|change| change.message).collect())))
}

fn sorted(messages: Vec<String>) -> Breaks {
    let has_box = messages.iter().any(|message| is_new_box(message));
    let is_by_box = |message: &String| is_new_box(message) || has_box && message.ends_with("no longer implements Copy");
    let (boxes, others) = messages.into_iter().partition(is_by_box);
    Breaks { boxes, others }
}

/// Whether drift's `message` is about a type that differs only by one more `Box`.
fn is_new_box(message: &str) -> bool {
    let [_, _, " was ", old, ", and is now ", new, ""] = message.split('`').collect::<Vec<_>>()[..] else {
        return false;
    };
    let without_boxes = |spelling: &str| spelling.replace("Box<", "").replace('>', "");
    without_boxes(old) == without_boxes(new) && new.matches("Box<").count() > old.matches("Box<").count()
}

#[test]
fn only_a_new_box_is_counted_apart() {
    let boxed = ["`A::b` was `Option<B>`, and is now `Option<Box<B>>`", "`A` no longer implements Copy"];
    let others = ["`A::b` was `Box<B>`, and is now `B`", "`A::b` was `B`, and is now `Box<C>`", "`B` is removed"];
    let breaks = sorted(boxed.iter().chain(&others).map(|message| message.to_string()).collect());
    assert_eq!(breaks.boxes, boxed);
    assert_eq!(breaks.others, others);
    assert_eq!(sorted(vec![boxed[1].to_owned()]).others, [boxed[1]]);
}
