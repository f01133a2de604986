//! Reads outside corpora: the official suite's format, JSON Lines of labelled documents, and `valid/` with `invalid/`.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use exactify::harness::Case;
use exactify::{Config, Draft, Formats};
use serde::Deserialize;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A schema with labelled documents.
pub struct Group {
    pub name: String,
    pub config: Config,
    /// The schema, if it came with the documents.
    pub schema: Option<Value>,
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
struct SuiteGroup {
    description: String,
    schema: Value,
    tests: Vec<Labelled>,
}

#[derive(Deserialize)]
struct Labelled {
    #[serde(default)]
    description: String,
    data: Value,
    valid: bool,
}

impl From<Labelled> for Case {
    fn from(Labelled { description, data, valid }: Labelled) -> Self {
        Self { label: description, text: data.to_string(), valid }
    }
}

/// The groups under `path`. `schema` is for documents that come without one.
pub fn read(path: &Path, schema: Option<&Path>) -> Result<Vec<Group>> {
    let name = path.display().to_string();
    if path.join("valid").is_dir() || path.join("invalid").is_dir() {
        let mut cases = Vec::new();
        for (folder, valid) in [(path.join("valid"), true), (path.join("invalid"), false)]
            .into_iter()
            .filter(|(folder, _)| folder.is_dir())
        {
            for file in entries(&folder)?.into_iter().filter(|file| has_extension(file, "json")) {
                cases.push(Case { label: file.display().to_string(), text: text(&file)?, valid });
            }
        }
        return Ok(vec![Group { name, config: schema_for(path, schema)?, schema: None, cases }]);
    }
    if path.is_dir() {
        // Optional tests count only where they are asked for by name.
        let is_corpus = |entry: &PathBuf| match entry.is_dir() {
            true => !entry.ends_with("optional") && !entry.ends_with("remotes"),
            false => has_extension(entry, "json") || has_extension(entry, "jsonl"),
        };
        let groups = entries(path)?.into_iter().filter(is_corpus).map(|entry| read(&entry, schema));
        return Ok(groups.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect());
    }
    let unreadable = |error: serde_json::Error| format!("{name} is not a corpus: {error}");
    if has_extension(path, "jsonl") {
        let cases = serde_json::Deserializer::from_str(&text(path)?)
            .into_iter::<Labelled>()
            .map(|line| Ok(line.map_err(unreadable)?.into()))
            .collect::<Result<_>>()?;
        return Ok(vec![Group { name, config: schema_for(path, schema)?, schema: None, cases }]);
    }
    let groups: Vec<SuiteGroup> = serde_json::from_str(&text(path)?).map_err(unreadable)?;
    let groups = groups.into_iter().map(|SuiteGroup { description, schema, tests }| Group {
        name: format!("{name}: {description}"),
        config: suite_options(path).schema_text("schema.json", schema.to_string()).root_type("Root"),
        schema: Some(schema),
        cases: tests.into_iter().map(Case::from).collect(),
    });
    Ok(groups.collect())
}

fn text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

/// The official suite says by its folders what the draft is, where remote files are, and whether formats assert.
fn suite_options(file: &Path) -> Config {
    let drafts = [
        ("draft4", Draft::Draft4),
        ("draft6", Draft::Draft6),
        ("draft7", Draft::Draft7),
        ("draft2019-09", Draft::Draft2019_09),
        ("draft2020-12", Draft::Draft2020_12),
    ];
    let found =
        file.ancestors().find_map(|folder| Some((folder, drafts.iter().find(|(name, _)| folder.ends_with(name))?.1)));
    let Some((folder, draft)) = found else { return Config::new() };
    let asserts = file.parent().is_some_and(|parent| parent.ends_with("optional/format"));
    let formats = if asserts { Formats::Assert } else { Formats::Annotate };
    Config::new().draft(draft).formats(formats).map_url("http://localhost:1234/", folder.join("../../remotes"))
}

/// `schema`, or else the newest module of `exactify.toml` whose name starts with the same word as `path`'s.
fn schema_for(path: &Path, schema: Option<&Path>) -> Result<Config> {
    if let Some(schema) = schema {
        return Ok(Config::new().schema(schema));
    }
    let first_word = |name: &str| name.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
    let wanted = first_word(&path.file_name().unwrap_or_default().to_string_lossy());
    let modules = exactify::cli::configured(&crate::root().join("exactify.toml"))?;
    let found = modules.into_iter().rfind(|(module, _)| first_word(module) == wanted);
    Ok(found
        .ok_or_else(|| format!("no module of exactify.toml is named like {}: pass --schema FILE", path.display()))?
        .1)
}
