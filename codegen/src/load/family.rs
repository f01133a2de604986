//! The kinds of file that hold schemas, and how each is told by its content.

use std::fmt;

use serde_json::Value;

use super::keywords::{Holds, lookup};
use crate::config::Draft;

/// The rules by which a file's schemas are read. A file that a description refers to has that description's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    JsonSchema,
    Swagger,
    OpenApi30,
    /// 3.2 too, whose schemas are the same.
    OpenApi31,
    AsyncApi,
    OpenRpc,
    Kubernetes,
}

/// Why a file that says what it is cannot be read.
pub(super) struct Refusal {
    pub pointer: &'static str,
    pub message: String,
    pub help: &'static str,
}

impl Family {
    /// What `file` says it is, if that is a description or CRDs.
    pub fn declared_by(file: &Value) -> Result<Option<Self>, Refusal> {
        // A schema may have any member that is not a keyword.
        let asserts = |key: &String| lookup(key).is_some_and(|entry| entry.holds != Holds::Definitions);
        if manifests(file).iter().any(|(_, manifest)| is_crd(manifest)) {
            return Ok(Some(Self::Kubernetes));
        } else if file.as_object().is_none_or(|members| members.keys().any(asserts)) {
            return Ok(None);
        }
        // YAML makes a number of `2.0`.
        let version = |key: &str| match file.get(key)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        let pointers = ["/openapi", "/swagger", "/swaggerVersion", "/asyncapi", "/openrpc"];
        let Some((pointer, version)) = pointers.into_iter().find_map(|it| Some((it, version(&it[1..])?))) else {
            return Ok(None);
        };
        match (pointer, &version.split('.').take(2).collect::<Vec<_>>()[..]) {
            ("/openapi", ["3", "0"]) => Ok(Some(Self::OpenApi30)),
            ("/openapi", ["3", "1" | "2"]) => Ok(Some(Self::OpenApi31)),
            ("/swagger", ["2", "0"]) => Ok(Some(Self::Swagger)),
            ("/asyncapi", ["2" | "3", _]) => Ok(Some(Self::AsyncApi)),
            ("/openrpc", ["1", _]) => Ok(Some(Self::OpenRpc)),
            ("/asyncapi" | "/openrpc", _) => Err(Refusal {
                pointer,
                message: format!("`{}: {version}` is not a supported version", &pointer[1..]),
                help: "convert the document to AsyncAPI 2 or 3, or to OpenRPC 1",
            }),
            _ => Err(Refusal {
                pointer,
                message: format!("`{}: {version}` is not a supported version of OpenAPI", &pointer[1..]),
                help: "convert the description to `swagger: \"2.0\"`, or to OpenAPI 3.0, 3.1 or 3.2",
            }),
        }
    }

    /// The draft into which its schemas are translated. In draft 7, as before OpenAPI 3.1, a `$ref` hides its siblings.
    pub fn draft(self) -> Draft {
        match self {
            Self::Swagger | Self::OpenApi30 | Self::AsyncApi | Self::OpenRpc => Draft::Draft7,
            Self::JsonSchema | Self::OpenApi31 | Self::Kubernetes => Draft::Draft2020_12,
        }
    }

    pub fn is_description(self) -> bool {
        !matches!(self, Self::JsonSchema | Self::Kubernetes)
    }

    pub fn is_openapi(self) -> bool {
        matches!(self, Self::Swagger | Self::OpenApi30 | Self::OpenApi31)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::JsonSchema => "JSON Schema",
            Self::Swagger => "Swagger 2.0",
            Self::OpenApi30 => "OpenAPI 3.0",
            Self::OpenApi31 => "OpenAPI 3.1",
            Self::AsyncApi => "AsyncAPI",
            Self::OpenRpc => "OpenRPC",
            Self::Kubernetes => "Kubernetes",
        })
    }
}

/// Whether `file` is a description or has CRDs.
pub(crate) fn is_container(file: &Value) -> bool {
    !matches!(Family::declared_by(file), Ok(None))
}

pub(super) fn is_crd(manifest: &Value) -> bool {
    manifest["kind"] == "CustomResourceDefinition"
}

/// What may be Kubernetes manifests in `file`, with their pointers: itself, a stream's documents, or a list's items.
pub(super) fn manifests(file: &Value) -> Vec<(String, &Value)> {
    fn numbered<'v>(prefix: &str, list: &'v [Value]) -> Vec<(String, &'v Value)> {
        list.iter().enumerate().map(|(index, item)| (format!("{prefix}/{index}"), item)).collect()
    }
    let documents = file.as_array().map_or_else(|| vec![(String::new(), file)], |stream| numbered("", stream));
    let opened =
        documents.into_iter().flat_map(|(at, document)| match (document["kind"].as_str(), &document["items"]) {
            (Some("List" | "CustomResourceDefinitionList"), Value::Array(items)) => {
                numbered(&format!("{at}/items"), items)
            }
            _ => vec![(at, document)],
        });
    opened.collect()
}
