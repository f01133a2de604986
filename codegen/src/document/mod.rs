//! A JSON or YAML file: its value, and the way from a pointer back to its text.

mod edits;
mod places;
pub(crate) mod yaml;

use std::cell::OnceCell;
use std::fmt::Display;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use exactify_runtime::__private::generator::{escape_segment, from_json_by_serde, line_and_column};
use exactify_runtime::Rule;
use serde_json::Value;

pub(crate) use self::edits::Edit;
use self::places::Places;
use crate::error::Problem;

/// The largest schema file, in bytes.
pub(crate) const MAX_FILE_SIZE: u64 = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Json,
    Yaml,
}

#[derive(Clone)]
pub(crate) struct Document {
    /// What messages call the file.
    pub name: String,
    pub text: String,
    pub value: Rc<Value>,
    /// Whether it is YAML with several documents, which are then the items of `value`.
    pub is_stream: bool,
    /// What overlays have done to `value`, and how many values they have added.
    pub edits: Vec<Edit>,
    pub added: usize,
    /// The value as overlays have left it, if any has applied.
    pub overlaid: Option<Rc<Value>>,
    syntax: Syntax,
    /// Found when the first message needs them, and shared by clones.
    places: Rc<OnceCell<Option<Places>>>,
}

/// All of `reader`, unless it is longer than a schema may be.
pub(crate) fn read_limited(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_SIZE {
        return Err(std::io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20)));
    }
    Ok(bytes)
}

/// The text of a file in UTF-8, or in the UTF-16 that its byte-order mark announces.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Problem> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let (offset, message) = match (text.find('\0'), malformed) {
        (Some(offset), _) => (offset, "the file has NUL bytes, as UTF-16 without a byte-order mark does".to_owned()),
        (None, true) => (text.find('\u{fffd}').unwrap_or(0), format!("the file is not valid {}", encoding.name())),
        (None, false) => return Ok(text.into_owned()),
    };
    Err(Problem::new(message)
        .help("save it as UTF-8")
        .in_file(name)
        .at(&text, line_and_column(text.as_bytes(), offset)))
}

impl Document {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let text = decode(name, bytes)?;
        if text.trim().is_empty() {
            return Err(Problem::new("the file is empty").in_file(name).at(&text, (1, 1)));
        }
        let syntax = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
            Some("yaml" | "yml") => Syntax::Yaml,
            Some("json" | "jsonc") => Syntax::Json,
            _ if text.trim_start().starts_with(['{', '[', '/']) => Syntax::Json,
            _ => Syntax::Yaml,
        };
        let documents = match syntax {
            Syntax::Json => parse_json(&text).map(|value| vec![value]),
            Syntax::Yaml => parse_yaml(&text),
        };
        let mut documents = documents.map_err(|problem| problem.in_file(name))?;
        let is_stream = documents.len() > 1;
        Ok(Self {
            name: name.to_owned(),
            value: Rc::new(if is_stream { documents.into() } else { documents.pop().unwrap_or_default() }),
            is_stream,
            text,
            edits: Vec::new(),
            added: 0,
            overlaid: None,
            syntax,
            places: Rc::default(),
        })
    }

    /// A document that was never a file.
    pub fn built_in(name: &str, value: Value) -> Self {
        Self {
            name: name.to_owned(),
            text: format!("{value:#}"),
            value: Rc::new(value),
            is_stream: false,
            edits: Vec::new(),
            added: 0,
            overlaid: None,
            syntax: Syntax::Json,
            places: Rc::default(),
        }
    }

    /// The value that the file has with its overlays, whatever else has been done to [`value`](Self::value) since.
    pub fn as_written(&self) -> Option<Value> {
        if let Some(overlaid) = &self.overlaid {
            return Some(Value::clone(overlaid));
        }
        match self.syntax {
            Syntax::Json => parse_json(&self.text).ok(),
            Syntax::Yaml if self.is_stream => parse_yaml(&self.text).ok().map(Value::from),
            Syntax::Yaml => parse_yaml(&self.text).ok()?.pop(),
        }
    }

    /// The file that has the value at `pointer`, which may be an overlay, and the line and column there.
    pub fn place(&self, pointer: &str) -> (&Self, (usize, usize)) {
        let (overlay, pointer) = edits::trace(&self.edits, pointer);
        let document = overlay.unwrap_or(self);
        (document, document.position(&pointer))
    }

    /// The line and column of the value that is written at `pointer`, or else of its nearest ancestor.
    fn position(&self, pointer: &str) -> (usize, usize) {
        let places = self.places.get_or_init(|| match self.syntax {
            Syntax::Json => Some(Places::of_json(self.text.as_bytes())),
            Syntax::Yaml => Places::of_stream(yaml::places(&self.text)),
        });
        places.as_ref().map_or((1, 1), |places| places.position(pointer))
    }

    pub fn problem(&self, pointer: &str, message: impl Display) -> Problem {
        let (document, position) = self.place(pointer);
        Problem::new(message).in_file(&document.name).at(&document.text, position)
    }
}

/// `pointer` with one more segment.
pub(crate) fn child(pointer: &str, segment: impl Display) -> String {
    format!("{pointer}/{}", escape_segment(&segment.to_string()))
}

/// `pointer` without its last segment.
pub(crate) fn parent(pointer: &str) -> &str {
    pointer.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The names that `pointer` is made of.
pub(crate) fn segments(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|segment| segment.replace("~1", "/").replace("~0", "~"))
}

fn parse_json(text: &str) -> Result<Value, Problem> {
    // It rounds a long number, such as a `maximum` of 2^128, which `from_json` would refuse.
    from_json_by_serde(text.as_bytes()).map_err(|error| {
        let help = match error.rule() {
            Rule::DuplicateKey => "remove one of the two",
            Rule::Depth => "move inner schemas to `$defs`, and refer to them",
            _ => {
                "correct the JSON here; comments and trailing commas are not allowed, but a YAML file may have comments"
            }
        };
        Problem::new(error.message()).help(help).at(text, (error.line().unwrap_or(1), error.column().unwrap_or(1)))
    })
}

/// The documents of a stream, less the empty ones.
fn parse_yaml(text: &str) -> Result<Vec<Value>, Problem> {
    let documents = yaml::to_json(text, None)?;
    documents.iter().map(|document| serde_json::from_str(&document.json).map_err(Problem::new)).collect()
}
