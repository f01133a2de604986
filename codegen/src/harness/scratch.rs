//! Compiles generated modules in a scratch workspace, and runs documents through their types.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::{Outcome, replies};
use crate::error::{Error, Problem, clipped};
use crate::{Generated, output};

/// Each file of `exactify-runtime`: its path in that crate, and its text. The build script lists them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_files.rs"));

/// Modules are grouped into binaries of about this many bytes of source, which compile side by side.
const BATCH_SIZE: usize = 700_000;

/// A generated file, and the documents for each of its types.
pub struct Unit {
    /// The file.
    pub generated: Generated,
    /// The path of each type in the file, with documents as JSON.
    pub probes: Vec<(String, Vec<String>)>,
}

/// What was found out about one type of a [`Unit`].
pub struct Probed {
    /// Its `size_of`, if it compiled.
    pub size: Option<usize>,
    /// What it did with each of its documents.
    pub outcomes: Vec<Outcome>,
}

/// How the scratch crate is built.
#[derive(Debug, Clone, Default)]
pub struct Build {
    /// Features of `serde_json` to switch on, as another crate in a user's build might.
    pub serde_json_features: Vec<String>,
    /// Whether Cargo may show its progress.
    pub show_progress: bool,
    /// Whether code that the compiler warns of counts as not compiling.
    pub deny_warnings: bool,
    /// Whether each document goes through [`describe`](super::probe::describe), and not the round trip.
    pub describe: bool,
}

/// A folder that is kept between runs, so that dependencies compile once. One run uses it at a time.
pub struct Scratch {
    folder: PathBuf,
    _lock: File,
}

impl Scratch {
    /// The scratch folder in the user's cache, or in `EXACTIFY_CACHE_DIR`.
    pub fn in_cache() -> Result<Self, Error> {
        let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache = variable("XDG_CACHE_HOME")
            .or_else(|| variable("LOCALAPPDATA"))
            .or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let folder = variable("EXACTIFY_CACHE_DIR").or_else(|| Some(cache?.join("exactify")));
        Self::new(&folder.ok_or_else(|| Problem::new("there is no folder to build in").help("set EXACTIFY_CACHE_DIR"))?)
    }

    /// Waits for `folder` to be free, and unpacks the runtime's source into it.
    pub fn new(folder: &Path) -> Result<Self, Error> {
        let folder = crate::load::absolute(folder);
        let lock = fs::create_dir_all(&folder)
            .and_then(|()| File::create(folder.join("lock")))
            .and_then(|lock| lock.lock().map(|()| lock));
        let lock = lock.map_err(|cause| {
            Problem::io("use the folder", &folder, cause).help("choose another with EXACTIFY_CACHE_DIR")
        })?;
        let runtime = folder.join("runtime");
        // Another release may have left files that this one does not have.
        if runtime.exists()
            && !FILES
                .iter()
                .all(|(path, text)| fs::read(runtime.join(path)).is_ok_and(|found| found == text.as_bytes()))
        {
            fs::remove_dir_all(&runtime).map_err(|cause| Problem::io("remove", &runtime, cause))?;
            // Cargo will not step back from a locked version that this release rules out. There may be no such file.
            let _ = fs::remove_file(folder.join("probe/Cargo.lock"));
        }
        for (path, text) in FILES {
            output::write(&runtime.join(path), text.as_bytes())?;
        }
        Ok(Self { folder, _lock: lock })
    }

    /// For each unit, type and document, what the type did. A unit that does not compile is broken throughout.
    pub fn run(&self, units: &[Unit], build: &Build) -> Result<Vec<Vec<Vec<Outcome>>>, Error> {
        let units = self.measure(units, build)?.into_iter();
        Ok(units.map(|types| types.into_iter().map(|probed| probed.outcomes).collect()).collect())
    }

    /// As [`run`](Self::run), with each type's size. A type with no documents costs little to compile.
    pub fn measure(&self, units: &[Unit], build: &Build) -> Result<Vec<Vec<Probed>>, Error> {
        let mut uncompiled: BTreeMap<usize, String> = BTreeMap::new();
        let (batches, built) = loop {
            let batches = self.write_crate(units, &uncompiled, build, "2024")?;
            let built = self.cargo(&["build", "--bins", "--keep-going"], build.show_progress)?;
            let mut errors = if build.deny_warnings { diagnostics(&built, "warning") } else { BTreeMap::new() };
            errors.extend(diagnostics(&built, "error"));
            if built.status.success() && errors.is_empty() {
                break (batches, built);
            } else if errors.is_empty() {
                return Err(cargo_failed(&built));
            }
            uncompiled.extend(errors);
        };

        let (mut sizes, mut replies) = (Vec::new(), Vec::new());
        for (number, batch) in batches.iter().enumerate() {
            let documents = batch.iter().flat_map(|&unit| &units[unit].probes).map(|(_, texts)| texts);
            let requests = documents.filter(|texts| !texts.is_empty()).enumerate().flat_map(|(index, texts)| {
                texts.iter().map(move |text| format!("{}\n", serde_json::json!([index, text])))
            });
            let binary = executable(&built, &format!("batch{number}"))?;
            let answers = replies::ask(&binary, &self.folder.join("input.jsonl"), &requests.collect::<Vec<_>>())?;
            sizes.extend(answers.sizes);
            replies.extend(answers.outcomes);
        }
        let (mut sizes, mut replies) = (sizes.into_iter(), replies.into_iter());
        let mut next = |unit: usize, documents: usize| match uncompiled.get(&unit) {
            Some(error) => Probed {
                size: None,
                outcomes: vec![Outcome::Broken(format!("it does not compile: {error}")); documents],
            },
            None => Probed { size: sizes.next(), outcomes: replies.by_ref().take(documents).collect() },
        };
        let probed = units.iter().enumerate();
        Ok(probed
            .map(|(index, unit)| unit.probes.iter().map(|(_, texts)| next(index, texts.len())).collect())
            .collect())
    }

    /// For each unit that clippy or rustdoc objects to as the Rust of `year`, the first objection.
    pub fn lint(&self, units: &[Unit], year: &str) -> Result<BTreeMap<usize, String>, Error> {
        self.write_crate(units, &BTreeMap::new(), &Build::default(), year)?;
        // In a binary the modules are private and mostly unused; in the library they are public and documented.
        let mut objections = BTreeMap::new();
        for command in [&["clippy", "--lib", "--bins", "--keep-going"][..], &["doc", "--lib", "--no-deps"]] {
            let checked = self.cargo(&[command, &["--features", "lint"]].concat(), false)?;
            let found: Vec<_> =
                diagnostics(&checked, "warning").into_iter().chain(diagnostics(&checked, "error")).collect();
            if found.is_empty() && !checked.status.success() {
                return Err(cargo_failed(&checked));
            }
            objections.extend(found);
        }
        Ok(objections)
    }

    /// The units of each binary.
    fn write_crate(
        &self,
        units: &[Unit],
        left_out: &BTreeMap<usize, String>,
        build: &Build,
        year: &str,
    ) -> Result<Vec<Vec<usize>>, Error> {
        let write = |path: &str, text: &str| output::write(&self.folder.join("probe").join(path), text.as_bytes());
        let (mut batches, mut size): (Vec<Vec<usize>>, usize) = (vec![Vec::new()], 0);
        let mut library = "#![cfg(feature = \"lint\")]\n//! Generated modules.\n#![warn(missing_docs)]\n".to_owned();
        for (index, unit) in units.iter().enumerate().filter(|(index, _)| !left_out.contains_key(index)) {
            write(&format!("src/unit{index}.rs"), unit.generated.code())?;
            library += &format!("/// A module.\npub mod unit{index} {{\n    include!(\"unit{index}.rs\");\n}}\n");
            batches.extend((size > BATCH_SIZE).then(Vec::new));
            size = if size > BATCH_SIZE { 0 } else { size } + unit.generated.code().len();
            if let Some(batch) = batches.last_mut() {
                batch.push(index);
            }
        }
        write("src/lib.rs", &library)?;
        write("src/probe.rs", include_str!("probe.rs"))?;

        let features: BTreeSet<&str> = units.iter().flat_map(|unit| unit.generated.runtime_features()).collect();
        let mut manifest = format!(
            "[workspace]\n\n[package]\nname = \"probe\"\nversion = \"0.0.0\"\nedition = {year:?}\n\n\
             [features]\nlint = []\n\n[profile.dev]\ndebug = false\nincremental = false\n\n[dependencies]\n\
             exactify-runtime = {{ path = \"../runtime\", features = {:?} }}\n",
            Vec::from_iter(features),
        );
        if !build.serde_json_features.is_empty() {
            manifest += &format!("serde_json = {{ version = \"1\", features = {:?} }}\n", build.serde_json_features);
        }
        let function = if build.describe { "describe" } else { "round_trip" };
        for (number, batch) in batches.iter().enumerate() {
            let modules: String = batch.iter().map(|unit| format!("mod unit{unit};\n")).collect();
            let (mut sizes, mut types) = (String::new(), String::new());
            for &unit in batch {
                for (path, texts) in &units[unit].probes {
                    sizes += &format!("    size_of::<unit{unit}::{path}>(),\n");
                    if !texts.is_empty() {
                        types += &format!("    probe::{function}::<unit{unit}::{path}>,\n");
                    }
                }
            }
            let main = format!(
                "const SIZES: &[usize] = &[\n{sizes}];\nconst TYPES: &[probe::RoundTrip] = &[\n{types}];\n\n\
                 fn main() -> std::io::Result<()> {{\n    probe::serve(SIZES, TYPES)\n}}\n"
            );
            write(
                &format!("src/batch{number}.rs"),
                &format!("#![recursion_limit = \"4096\"]\nmod probe;\n{modules}\n{main}"),
            )?;
            manifest += &format!("\n[[bin]]\nname = \"batch{number}\"\npath = \"src/batch{number}.rs\"\n");
        }
        write("Cargo.toml", &manifest)?;
        Ok(batches)
    }

    fn cargo(&self, arguments: &[&str], show_progress: bool) -> Result<Output, Error> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(arguments).arg("--message-format=json").arg("--target-dir").arg(self.folder.join("target"));
        cargo.current_dir(self.folder.join("probe")).env_remove("CARGO_BUILD_TARGET");
        if show_progress {
            cargo.stderr(std::process::Stdio::inherit());
        }
        Ok(cargo.output().map_err(|cause| {
            Problem::new(format_args!("cannot run cargo: {cause}")).help("this needs a Rust toolchain")
        })?)
    }
}

fn cargo_failed(output: &Output) -> Error {
    let messages = compiler_messages(output).filter_map(|message| Some(message["message"].as_str()?.to_owned()));
    let stderr = String::from_utf8_lossy(&output.stderr)
        .lines()
        .filter(|line| !line.contains("Compiling"))
        .collect::<Vec<_>>()
        .join(" ");
    Problem::new(format_args!(
        "cargo could not build the generated code: {}",
        clipped(&messages.chain([stderr]).collect::<Vec<_>>().join("; "), 2000)
    ))
    .into()
}

fn cargo_messages(output: &Output) -> impl Iterator<Item = serde_json::Value> {
    output.stdout.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

fn compiler_messages(output: &Output) -> impl Iterator<Item = serde_json::Value> {
    cargo_messages(output).filter_map(|mut line| line.get_mut("message").map(serde_json::Value::take))
}

/// Where Cargo has put the binary `name`, which the user's Cargo configuration has a say in.
fn executable(built: &Output, name: &str) -> Result<PathBuf, Problem> {
    let mut messages = cargo_messages(built).filter(|message| message["target"]["name"] == name);
    messages
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .ok_or_else(|| Problem::new(format_args!("cargo did not say where it put {name}")))
}

/// The compiler's first message of `level` about each unit.
fn diagnostics(output: &Output, level: &str) -> BTreeMap<usize, String> {
    let mut found = BTreeMap::new();
    for message in compiler_messages(output).filter(|message| message["level"] == level) {
        let spans = std::iter::successors(message["spans"].get(0), |span| span["expansion"].get("span"));
        let place = spans.filter_map(|span| {
            let unit = Path::new(span["file_name"].as_str()?)
                .file_stem()?
                .to_str()?
                .strip_prefix("unit")?
                .parse::<usize>()
                .ok()?;
            Some((unit, &span["line_start"]))
        });
        if let Some((unit, line)) = place.last() {
            let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
            found.entry(unit).or_insert(format!(
                "unit{unit}.rs:{line}: {} [{}]",
                text(&message["message"]),
                text(&message["code"]["code"])
            ));
        }
    }
    found
}
