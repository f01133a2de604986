//! Recorded documents, by the schema that each is meant for.

use std::path::{Path, PathBuf};

use exactify::Config;
use exactify::harness::Unit;
use serde_json::Value;

use crate::{Result, reports};

pub(super) struct Traffic {
    pub description: PathBuf,
    pub value: Value,
    pub is_lenient: bool,
    pub recordings: Vec<Recording>,
}

#[derive(Clone)]
pub(super) struct Recording {
    pub file: String,
    /// The place of the documents' schema in the description.
    pub pointer: String,
    pub documents: Vec<Value>,
}

impl Traffic {
    pub fn read(description: PathBuf, files: &[PathBuf], is_lenient: bool) -> Result<Self> {
        let mut traffic =
            Self { value: exactify::cli::read_value(&description)?, description, is_lenient, recordings: Vec::new() };
        for file in files {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            for line in serde_json::Deserializer::from_str(&std::fs::read_to_string(file)?).into_iter::<Value>() {
                match &*name {
                    "exchanges" => traffic.add_exchange(file, &line?)?,
                    component => traffic.add(file, format!("/components/schemas/{component}"), line?),
                }
            }
        }
        Ok(traffic)
    }

    fn add(&mut self, file: &Path, pointer: String, document: Value) {
        let file = file.display().to_string();
        match self.recordings.iter_mut().find(|it| it.pointer == pointer && it.file == file) {
            Some(recording) => recording.documents.push(document),
            None => self.recordings.push(Recording { file, pointer, documents: vec![document] }),
        }
    }

    /// `{operation, request, status, response}`, of which either body may be null.
    fn add_exchange(&mut self, file: &Path, exchange: &Value) -> Result<()> {
        let paths = self.value["paths"].as_object().into_iter().flatten();
        let mut operations =
            paths.flat_map(|(path, item)| item.as_object().into_iter().flatten().map(move |it| (path, it)));
        let found = operations.find(|(_, (_, operation))| operation["operationId"] == exchange["operation"]);
        let (path, (method, _)) = found.ok_or_else(|| format!("there is no operation {}", exchange["operation"]))?;
        let operation = format!("/paths/{}/{method}", path.replace('/', "~1"));
        for (part, place) in
            [("request", "requestBody".to_owned()), ("response", format!("responses/{}", exchange["status"]))]
        {
            if exchange[part].is_object() || exchange[part].is_array() {
                let schema =
                    format!("{}/content/application~1json/schema", self.resolved(format!("{operation}/{place}")));
                self.value.pointer(&schema).ok_or_else(|| format!("the description has no {schema}"))?;
                self.add(file, schema, exchange[part].clone());
            }
        }
        Ok(())
    }

    fn resolved(&self, pointer: String) -> String {
        let reference = self.value.pointer(&pointer).and_then(|value| value["$ref"].as_str()?.strip_prefix('#'));
        reference.map_or(pointer, |target| self.resolved(target.to_owned()))
    }

    pub fn name(&self, pointer: &str) -> String {
        format!("{}#{pointer}", self.description.display())
    }

    /// For the schemas at `pointers`.
    pub fn config<'p>(&self, pointers: impl IntoIterator<Item = &'p str>) -> Config {
        pointers.into_iter().fold(Config::new().lenient(self.is_lenient), |config, it| config.schema(self.name(it)))
    }

    /// One module for all of `recordings`, with the options that `adjust` sets.
    pub fn unit(&self, recordings: &[Recording], adjust: impl FnOnce(Config) -> Config) -> Result<Unit> {
        let config = adjust(self.config(recordings.iter().map(|it| &*it.pointer)));
        reports::unit(&config, recordings.iter().map(|it| (Some(&*it.pointer), &it.documents[..])))
    }
}
