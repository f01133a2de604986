//! The pipeline from end to end, and its use from a build script.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::{Config, Source};
use crate::declare::with_boxes;
use crate::error::{Error, Problem};
use crate::load::{Disk, Files, Loaded, load};
use crate::lower::{File, lower};
use crate::pattern::watched;
use crate::plan::{Plan, plan, words};
use crate::schema::Feature;
use crate::{output, print};

/// Rust source, and what its user has to know.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Generated {
    code: String,
    pub(crate) features: BTreeSet<Feature>,
    #[cfg(feature = "cli")]
    pub(crate) is_for_kube: bool,
    warnings: Vec<Problem>,
    files: Vec<PathBuf>,
    pub(crate) stem: String,
    /// The path of the first schema's root type in the file, if it has one.
    #[cfg(feature = "cli")]
    pub(crate) root: Option<String>,
}

impl Generated {
    /// The source, for a file that is used with `mod` or with `include!`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The features of `exactify-runtime` that the source needs.
    pub fn runtime_features(&self) -> impl Iterator<Item = &'static str> {
        self.features.iter().map(|feature| feature.name())
    }

    /// What is odd about the schemas, but no reason to stop.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Every file that was read, referenced ones and overlays included.
    pub fn files_read(&self) -> &[PathBuf] {
        &self.files
    }
}

/// Runs `work` on a stack that holds the deepest schema within the limits, even in a debug build.
pub(crate) fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(512 << 20).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Problem::new(format_args!("cannot start a thread: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Loads and plans.
pub(crate) fn analyse(config: &Config, files: &dyn Files) -> Result<(Loaded, Plan), Error> {
    let loaded = load(config, files)?;
    crate::check_options::check(config)?;
    let plan = watched(|| plan(&loaded)).map_err(|overrun| loaded.graph.overrun_problem(&overrun))??;
    Ok((loaded, plan))
}

/// The Rust items for a plan, with their boxes.
pub(crate) fn items(plan: &Plan) -> Result<File, Problem> {
    with_boxes(watched(|| lower(plan)).map_err(|overrun| plan.graph.overrun_problem(&overrun))?)
}

/// The stages after the plan.
pub(crate) fn render(plan: &Plan) -> Result<Generated, Error> {
    let (graph, file) = (&plan.graph, items(plan)?);
    Ok(Generated {
        code: print::file(&file)?,
        #[cfg(feature = "cli")]
        is_for_kube: file.is_for_kube(),
        features: file.features,
        warnings: plan.warnings.clone(),
        files: graph.files.iter().filter_map(|file| file.path.clone()).chain(plan.config.overlay_paths()).collect(),
        #[cfg(feature = "cli")]
        root: plan.roots.first().and_then(|&root| plan.path_of(root)),
        stem: match &plan.modules[..plan.roots.len()] {
            [only] => words::file_stem(&graph[only.file].document.name).to_owned(),
            _ => "schemas".to_owned(),
        },
    })
}

impl Config {
    /// Generates the source, and writes nothing.
    ///
    /// # Errors
    ///
    /// If a schema cannot be read or is not valid, or an option does not fit it.
    pub fn generate(&self) -> Result<Generated, Error> {
        with_deep_stack(|| {
            let (_, plan) = analyse(self, &Disk)?;
            render(&plan)
        })
    }

    /// Generates the source from a build script, and tells Cargo every file that was read.
    ///
    /// Unless [`out_file`](Self::out_file) says otherwise it goes to `OUT_DIR`: `order.schema.json` becomes
    /// `order.rs`, and several schemas become `schemas.rs`.
    ///
    /// # Errors
    ///
    /// As [`generate`](Self::generate), and if the file cannot be written.
    pub fn compile(&self) -> Result<(), Error> {
        let generated = self.generate()?;
        let one_line = |text: String| text.replace(['\n', '\r'], " ");
        // A folder may get more files.
        let folders = self.sources.iter().filter_map(|source| match source {
            Source::File(path) if path.is_dir() => Some(path),
            _ => None,
        });
        for file in generated.files_read().iter().chain(folders) {
            println!("cargo::rerun-if-changed={}", one_line(file.display().to_string()));
        }
        for warning in generated.warnings() {
            println!("cargo::warning={warning}");
        }
        let file = self.out_file.clone().unwrap_or_else(|| format!("{}.rs", generated.stem).into());
        let folder = std::env::var_os("OUT_DIR").map(PathBuf::from).or_else(|| file.is_absolute().then(PathBuf::new));
        let folder = folder.ok_or_else(|| {
            Problem::new("OUT_DIR is not set").help("call `compile` from a build script, or use `generate`")
        })?;
        output::write(&folder.join(file), generated.code().as_bytes())?;
        Ok(())
    }
}

/// Generates types for one schema from a build script, with every option at its default.
///
/// # Errors
///
/// See [`Config::compile`].
pub fn compile(schema: impl AsRef<Path>) -> Result<(), Error> {
    Config::new().schema(schema).compile()
}
