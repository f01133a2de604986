//! Reads outside corpora: schemas, documents that are labelled valid or invalid, or both.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use exactify::Config;
use exactify::harness::Case;
use serde::Deserialize;
use serde_json::Value;

use crate::Result;
use crate::input::{DraftName, FormatsName, Input, Options};

/// Where the corpora are, from the checkout.
pub const SHARED: &str = "../shared";

/// Each place under [`SHARED`] that holds schemas, the official suite aside.
const PLACES: [&str; 14] = [
    "schemas",
    "upstream/trust-graduation/history",
    "mcp",
    "schemastore/cases",
    "schemastore/large",
    "schemastore/multi-file",
    "cases/configs.json",
    "cases/crds.json",
    "cases/dialects.json",
    "cases/faults.json",
    "cases/field-reports.json",
    "cases/gateway.json",
    "cases/openapi.json",
    "cases/wild.json",
];

/// The official suite's folder for each draft.
const DRAFTS: [(&str, DraftName); 5] = [
    ("draft4", DraftName::Draft4),
    ("draft6", DraftName::Draft6),
    ("draft7", DraftName::Draft7),
    ("draft2019-09", DraftName::Draft2019_09),
    ("draft2020-12", DraftName::Draft2020_12),
];

/// A schema with labelled documents.
pub struct Group {
    pub name: String,
    pub config: Config,
    /// The schema, if it is part of the corpus.
    pub input: Option<Input>,
    /// Documents for the root.
    pub cases: Vec<Case>,
    /// Documents for definitions, by the definition's pointer.
    pub examples: BTreeMap<String, Vec<Case>>,
}

impl Group {
    pub fn new(name: String, config: Config, cases: Vec<Case>) -> Self {
        Self { name, config, input: None, cases, examples: BTreeMap::new() }
    }

    fn with_input(name: String, input: Input, cases: Vec<Case>) -> Self {
        let group = Self::new(name, input.config(), cases);
        Self { input: Some(input), ..group }
    }
}

#[derive(Deserialize)]
struct SuiteGroup {
    description: String,
    schema: Value,
    /// The place of the documents' schema in `schema`, which is then a description.
    pointer: Option<String>,
    /// Flags of `exactify generate`.
    #[serde(default)]
    flags: Vec<String>,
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

/// The schemas under `paths`, or with no path every schema under [`SHARED`].
pub fn schemas(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let drafts =
        DRAFTS.iter().flat_map(|(name, _)| [format!("suite/tests/{name}"), format!("suite/tests/{name}/optional")]);
    let everything: Vec<PathBuf> = PLACES
        .map(String::from)
        .into_iter()
        .chain(drafts)
        .map(|place| crate::root().join(SHARED).join(place))
        .collect();
    let mut inputs = Vec::new();
    for path in if paths.is_empty() { &everything } else { paths } {
        let before = inputs.len();
        inputs.extend(read(path, None)?.into_iter().filter_map(|group| group.input));
        if inputs.len() == before {
            return Err(format!("{} holds no schema", path.display()).into());
        }
    }
    Ok(inputs)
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
        return Ok(vec![Group::new(name, schema_for(path, schema)?, cases)]);
    }
    if path.join("examples.json").is_file() {
        return Ok(vec![with_examples(path)?]);
    }
    if path.ends_with("multi-file") {
        return Ok(vec![with_references(&path.join("package.json"))?]);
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
        return Ok(vec![Group::new(name, schema_for(path, schema)?, cases)]);
    }
    let text = text(path)?;
    if text.trim_start().starts_with('{') {
        return Ok(vec![lone_schema(path, Options::default())?]);
    }
    let groups: Vec<SuiteGroup> = serde_json::from_str(&text).map_err(unreadable)?;
    let mut all = Vec::new();
    for (index, SuiteGroup { description, schema, pointer, flags, tests }) in groups.into_iter().enumerate() {
        let input = |name: String, pointer: Option<String>, root_type: Option<&str>| -> Result<Input> {
            Ok(Input {
                place: path.with_extension("").join(name),
                file_name: "schema.json".to_owned(),
                pointer,
                text: schema.to_string(),
                options: Options { root_type: root_type.map(str::to_owned), ..suite_options(path)? }
                    .with_flags(&flags)?,
            })
        };
        let (root, cases) =
            (input(format!("{index:03}"), pointer.clone(), Some("Root"))?, tests.into_iter().map(Case::from));
        all.push(Group::with_input(format!("{name}: {description}"), root, cases.collect()));
        if pointer.is_some() {
            let whole = input(format!("{index:03}-whole"), None, None)?;
            all.push(Group::with_input(format!("{name}: all of {description}"), whole, Vec::new()));
        }
    }
    Ok(all)
}

fn lone_schema(file: &Path, options: Options) -> Result<Group> {
    let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let input = Input { place: file.with_extension(""), file_name, pointer: None, text: text(file)?, options };
    Ok(Group::with_input(file.display().to_string(), input, Vec::new()))
}

/// A schema of SchemaStore, whose folder stands for that site.
fn with_references(file: &Path) -> Result<Group> {
    let folder = fs::canonicalize(file)?.with_file_name("");
    let sites = ["https://json.schemastore.org/", "https://www.schemastore.org/"];
    lone_schema(
        file,
        Options { map_url: sites.map(|site| (site.to_owned(), folder.clone())).into(), ..Options::default() },
    )
}

/// `schema.json`, and in `examples.json` valid documents by the name of their definition.
fn with_examples(folder: &Path) -> Result<Group> {
    let mut group = lone_schema(&folder.join("schema.json"), Options::default())?;
    let examples: BTreeMap<String, Vec<Value>> = serde_json::from_str(&text(&folder.join("examples.json"))?)?;
    for (name, documents) in examples {
        let cases = documents.iter().map(|data| Case { label: name.clone(), text: data.to_string(), valid: true });
        group.examples.insert(format!("/$defs/{name}"), cases.collect());
    }
    Ok(group)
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
    path.extension().is_some_and(|found| found == extension)
}

/// The official suite says by its folders what the draft is, where remote files are, and whether formats assert.
fn suite_options(file: &Path) -> Result<Options> {
    // Its documents were labelled by validators that run no CEL rule and fill in no default.
    if file.ends_with("cases/crds.json") {
        return Ok(Options { cel: Some(false), ..Options::default() });
    }
    let found =
        file.ancestors().find_map(|folder| Some((folder, DRAFTS.iter().find(|(name, _)| folder.ends_with(name))?.1)));
    let Some((folder, draft)) = found else { return Ok(Options::default()) };
    let asserts = file.parent().is_some_and(|parent| parent.ends_with("optional/format"));
    Ok(Options {
        draft: Some(draft),
        formats: Some(if asserts { FormatsName::Assert } else { FormatsName::Annotate }),
        map_url: [("http://localhost:1234/".to_owned(), std::path::absolute(folder.join("../../remotes"))?)].into(),
        ..Options::default()
    })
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
