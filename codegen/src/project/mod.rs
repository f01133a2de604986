//! `exactify.toml`: a folder of generated modules, kept in step with their schemas.

mod conversions;
mod mod_file;
mod table;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use exactify_runtime::__private::generator::line_and_column;
use serde::Deserialize;

pub(crate) use self::conversions::{Chain, Conversions};
use self::table::Table;
use crate::config::Config;
use crate::conversion::{Edits, version_members};
use crate::document::decode;
use crate::error::{Error, Problem};
use crate::load::{Files, relative};
use crate::output::without_carriage_returns;
use crate::plan::words;
use crate::print::HEADER;
use crate::retired;
use crate::{Generated, generate};

/// Lists every input with its fingerprint, for a build script that checks for staleness with no dependencies.
const INPUTS: &str = "inputs.txt";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Manifest {
    out_dir: Option<PathBuf>,
    /// For each `[[schema]]` that gives none.
    edition: Option<u32>,
    #[serde(default)]
    append_only: bool,
    #[serde(default)]
    schema: Vec<toml::Spanned<Table>>,
}

/// An `exactify.toml`, read and checked.
pub(crate) struct Project {
    pub file: PathBuf,
    pub text: String,
    pub out_dir: PathBuf,
    pub entries: Vec<Entry>,
    /// Whether a module has to accept the same documents for ever, so that even a wider schema is a new version.
    pub append_only: bool,
    pub warnings: Vec<Problem>,
}

/// One `[[schema]]`.
pub(crate) struct Entry {
    /// The module's path, such as `["govp", "v0_1"]`.
    pub module: Vec<String>,
    pub config: Config,
    /// The cargo feature that the module is behind.
    pub feature: Option<String>,
    /// The Markdown file for its page.
    pub doc: Option<PathBuf>,
    /// The first schema's address, in place of its `$id`.
    pub upstream: Option<String>,
    /// Whether `drift --upstream` leaves it alone.
    pub frozen: bool,
    /// The ids of the changes that have been reviewed.
    pub accept: Vec<String>,
    /// The index of the entry that this is the next version of, which is an earlier one.
    pub follows: Option<usize>,
    pub edits: Edits,
    /// Where it starts in the file.
    offset: usize,
}

/// What the output folder should hold.
pub(crate) struct Outputs {
    pub files: BTreeMap<PathBuf, String>,
    pub modules: Vec<Generated>,
}

impl Entry {
    pub fn name(&self) -> String {
        self.module.join("::")
    }

    /// The module that it is a version of, such as `govp` for `govp::v0_1`.
    pub fn family(&self) -> Option<&[String]> {
        let (last, family) = self.module.split_last()?;
        let is_version = last.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if is_version && !family.is_empty() { Some(family) } else { None }
    }

    /// The module's file, from the output folder.
    pub fn file(&self) -> String {
        format!("{}.rs", self.module.join("/"))
    }
}

impl Project {
    pub fn open(file: &Path, files: &dyn Files) -> Result<Self, Error> {
        let name = file.to_string_lossy();
        let help = "name a schema, or pass `--config FILE`";
        let text = decode(&name, &files.read(file).map_err(|cause| Problem::io("read", file, cause).help(help))?)?;
        let problem = |offset: usize, message: &dyn std::fmt::Display| {
            Problem::new(message).in_file(&name).at(&text, line_and_column(text.as_bytes(), offset))
        };
        let manifest: Manifest = toml::from_str(&text)
            .map_err(|error| problem(error.span().map_or(0, |span| span.start), &error.message()))?;

        let base = file.parent().unwrap_or(Path::new(""));
        let (mut entries, mut problems): (Vec<Entry>, _) = (Vec::new(), Vec::new());
        let mut ignored = retired::Ignored::default();
        for table in manifest.schema {
            let (offset, table) = (table.span().start, table.into_inner());
            let Some(first) = table.paths.first() else {
                problems.push(problem(offset, &"this `[[schema]]` has no `path`"));
                continue;
            };
            let path = table.module.clone().unwrap_or_else(|| words::snake(words::file_stem(&first.to_string_lossy())));
            let module: Vec<String> = path.split("::").map(str::to_owned).collect();
            if !module.iter().all(|part| words::is_identifier(part) && part.is_ascii()) {
                problems.push(
                    problem(offset, &format_args!("`{path}` is not a module path")).help("write it like `orders::v1`"),
                );
            } else if let Some(other) =
                entries.iter().find(|other| other.module.starts_with(&module) || module.starts_with(&other.module))
            {
                problems.push(
                    problem(offset, &format_args!("the module `{path}` overlaps `{}`", other.name()))
                        .help("give each its own `module`"),
                );
            }
            let follows = entries.iter().position(|other| Some(other.name()) == table.follows);
            match &table.follows {
                Some(name) if follows.is_none() => problems.push(
                    problem(offset, &format_args!("`{path}` follows `{name}`, which is no module above it"))
                        .help("keep the old version's `[[schema]]`, and put the new one after it"),
                ),
                None if table.edits != Edits::default() => {
                    problems.push(problem(offset, &"`renamed`, `dropped` and `filled` need `follows`"));
                }
                _ => {}
            }
            let Table { paths, mut config, retired_switches, feature, doc, upstream, frozen, accept, edits, .. } =
                table;
            config.edition = config.edition.or(manifest.edition);
            ignored.take(&mut config, &retired_switches);
            let config = paths.into_iter().fold(Config { base: base.to_owned(), ..config }, Config::schema);
            entries.push(Entry { module, config, feature, doc, upstream, frozen, accept, follows, edits, offset });
        }
        problems
            .extend((entries.is_empty() && problems.is_empty()).then(|| problem(0, &"there is no `[[schema]]` table")));
        Error::check(problems)?;
        Ok(Self {
            file: file.to_owned(),
            out_dir: base.join(manifest.out_dir.unwrap_or_else(|| "generated".into())),
            entries,
            append_only: manifest.append_only,
            warnings: ignored.warning().map(|warning| warning.in_file(&name)).into_iter().collect(),
            text,
        })
    }

    /// Generates every module, and reports the problems of all of them together.
    pub fn outputs(&self, files: &dyn Files) -> Result<Outputs, Error> {
        let (mut modules, mut versions, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for Entry { config, .. } in &self.entries {
            match generate::analyse(config, files).and_then(|(loaded, plan)| Ok((loaded, generate::render(&plan)?))) {
                Ok((loaded, generated)) => {
                    let members = loaded.roots.first().map(|&root| version_members(&loaded.graph, root));
                    let first = members.into_iter().flatten().next();
                    versions.push(first.map(|member| (member.name.to_owned(), member.value.to_string())));
                    modules.push(generated);
                }
                Err(error) => problems.extend(
                    error.problems().iter().map(|problem| problem.clone().or_in_file(&self.file.to_string_lossy())),
                ),
            }
        }
        Error::check(problems)?;

        let conversions = Conversions::of(self, files)?;

        let mut inputs = BTreeMap::new();
        for path in modules.iter().flat_map(Generated::files_read).chain([&self.file]) {
            let bytes = files.read(path).map_err(|cause| Problem::io("read", path, cause))?;
            inputs.insert(relative(path, self.file.parent().unwrap_or(Path::new(""))), fingerprint(&bytes));
        }
        let inputs: String = inputs.iter().map(|(path, hash)| format!("{hash:016x} {path}\n")).collect();
        let mut out: BTreeMap<PathBuf, String> = self
            .entries
            .iter()
            .zip(&modules)
            .map(|(entry, module)| (entry.file().into(), module.code().to_owned()))
            .collect();
        for (index, entry) in self.entries.iter().enumerate() {
            out.extend(conversions.code(index)?.map(|code| (conversions::file(entry).into(), code)));
        }
        out.insert("mod.rs".into(), mod_file::text(self, &modules, &versions, &conversions));
        out.insert(
            INPUTS.into(),
            format!("{HEADER}: the 64-bit FNV-1a hash of each input, without carriage returns.\n{inputs}"),
        );
        Ok(Outputs { files: out.into_iter().map(|(path, text)| (self.out_dir.join(path), text)).collect(), modules })
    }

    /// Fails if the output folder is not exactify's yet, and has a file of the user's where one would be written.
    pub fn expect_no_foreign_file(&self, outputs: &Outputs) -> Result<(), Problem> {
        let is_foreign = |path: &&PathBuf| path.metadata().is_ok_and(|file| file.len() > 0) && !is_generated(path);
        match outputs.files.keys().find(is_foreign).filter(|_| !is_generated(&self.out_dir.join(INPUTS))) {
            Some(path) => Err(Problem::io("write", path, "it exists, and exactify did not generate it")
                .help("give exactify a folder of its own with `out-dir`")),
            None => Ok(()),
        }
    }

    /// The Rust files in the output folder that no entry accounts for.
    pub fn orphans(&self, outputs: &Outputs) -> Vec<PathBuf> {
        let (mut orphans, mut folders) = (Vec::new(), vec![self.out_dir.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path);
                } else if path.extension().is_some_and(|extension| extension == "rs")
                    && !outputs.files.contains_key(&path)
                {
                    orphans.push(path);
                }
            }
        }
        orphans.sort();
        orphans
    }
}

pub(crate) fn is_generated(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|bytes| bytes.starts_with(HEADER.as_bytes()))
}

/// The hash that `inputs.txt` lists: 64-bit FNV-1a, which a build script can compute with no dependency.
fn fingerprint(bytes: &[u8]) -> u64 {
    without_carriage_returns(bytes)
        .into_iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
