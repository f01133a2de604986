//! As much of a subschema as decides what a rule sees. Kubernetes calls this the structural schema.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::rule::CelRule;

/// The keyword that lists the rules.
pub const CEL_RULES: &str = "x-kubernetes-validations";

pub struct Structure {
    pub cel_type: CelType,
    pub rules: Vec<CelRule>,
    pub(super) default: Option<Value>,
    pub(super) is_nullable: bool,
    /// Whether it is a whole resource, which the server names if it has only a `generateName`.
    pub(super) is_root: bool,
    pub(super) is_password: bool,
}

pub enum CelType {
    /// It has no `type`, or is an integer or a string.
    Dynamic,
    Boolean,
    Integer,
    Number,
    String,
    Bytes,
    Date,
    DateTime,
    Duration,
    /// `keys` are absent for an ordinary list, and empty for a set. Only in an ordinary one does the order count.
    List {
        items: Box<Structure>,
        keys: Option<Vec<String>>,
    },
    Map(Box<Structure>),
    Object {
        members: BTreeMap<String, Structure>,
        required: Vec<String>,
        keeps_unknown: bool,
    },
}

impl Structure {
    /// The subschema at `pointer` in a file of CRDs.
    pub fn at(file: &Value, pointer: &str) -> Option<Self> {
        let is_root = pointer.ends_with("/schema/openAPIV3Schema");
        Some(Self::of(file.pointer(pointer)?, is_root, false))
    }

    /// The items of a list keep their unknown members if the list says so, which is then `inherited`.
    fn of(schema: &Value, is_root: bool, inherited: bool) -> Self {
        let keeps_unknown = inherited || schema["x-kubernetes-preserve-unknown-fields"] == true;
        let mut cel_type = cel_type(schema, keeps_unknown);
        if is_root || schema["x-kubernetes-embedded-resource"] == true {
            add_names(&mut cel_type);
        }
        Self {
            cel_type,
            rules: schema[CEL_RULES].as_array().into_iter().flatten().map(CelRule::new).collect(),
            default: Some(schema["default"].clone()).filter(|default| !default.is_null()),
            is_nullable: schema["nullable"] == true,
            is_root,
            is_password: schema["format"] == "password",
        }
    }
}

fn cel_type(schema: &Value, keeps_unknown: bool) -> CelType {
    // `nullable` and `x-kubernetes-int-or-string` have been translated to a list of types.
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let types: Vec<&str> = types.iter().filter_map(Value::as_str).filter(|&name| name != "null").collect();
    match (&types[..], schema["format"].as_str()) {
        (["boolean"], _) => CelType::Boolean,
        (["integer"], _) => CelType::Integer,
        (["number"], _) => CelType::Number,
        (["string"], Some("byte")) => CelType::Bytes,
        (["string"], Some("date")) => CelType::Date,
        (["string"], Some("date-time")) => CelType::DateTime,
        (["string"], Some("duration")) => CelType::Duration,
        (["string"], _) => CelType::String,
        (["array"], _) => CelType::List {
            items: Box::new(Structure::of(&schema["items"], false, keeps_unknown)),
            keys: match schema["x-kubernetes-list-type"].as_str() {
                Some("set") => Some(Vec::new()),
                Some("map") => Some(names(&schema["x-kubernetes-list-map-keys"])),
                _ => None,
            },
        },
        (["object"], _) if schema["additionalProperties"].is_object() => {
            CelType::Map(Box::new(Structure::of(&schema["additionalProperties"], false, false)))
        }
        (["object"], _) => {
            let properties = schema["properties"].as_object().into_iter().flatten();
            CelType::Object {
                members: properties.map(|(name, it)| (name.clone(), Structure::of(it, false, false))).collect(),
                required: names(&schema["required"]),
                keeps_unknown: keeps_unknown || schema["additionalProperties"] == true,
            }
        }
        _ => CelType::Dynamic,
    }
}

fn names(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// A rule may read the name of any resource, declared or not.
fn add_names(resource: &mut CelType) {
    let CelType::Object { members, .. } = resource else { return };
    let Some(CelType::Object { members, keeps_unknown, .. }) = members.get_mut("metadata").map(|it| &mut it.cel_type)
    else {
        return;
    };
    *keeps_unknown = true;
    for name in ["name", "generateName"] {
        members.entry(name.to_owned()).or_insert_with(|| Structure::of(&json!({ "type": "string" }), false, false));
    }
}
