//! Random schemas with random next drafts. What a document should become is worked out from their model, here.

use exactify::harness::Subject;
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::config;
use crate::conversions::{Versions, object};

enum Model {
    /// Its schema in the old version, and in the new.
    Leaf([Value; 2]),
    List(Box<Model>),
    Map(Box<Model>),
    Nullable(Box<Model>),
    Object(Object),
    /// Objects with the tags `t0` and `t1`.
    Union([Object; 2]),
}

struct Object {
    is_closed: bool,
    members: Vec<Member>,
}

struct Member {
    name: String,
    model: Model,
    is_required: bool,
    change: Change,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    Renamed,
    Dropped,
    /// It is gone, and the configuration says nothing.
    Gone,
    Added,
    Required,
    Filled,
}

fn leaf(rng: &mut Rng) -> Model {
    let pairs = [
        [json!({ "type": "boolean" }), json!({ "type": ["boolean", "null"] })],
        [json!({ "type": "string", "maxLength": 3 }), json!({ "type": "string" })],
        [json!({ "enum": ["a", "b"] }), json!({ "enum": ["a", "b", "c"] })],
        [json!({ "type": "integer", "minimum": 0 }), json!({ "type": "number" })],
    ];
    let [narrow, wide] = rng.choice(pairs).unwrap();
    Model::Leaf(match rng.u8(..12) {
        0 => [wide, narrow],
        1..=4 => [narrow, wide],
        _ => [narrow.clone(), narrow],
    })
}

fn model(rng: &mut Rng, depth: u8) -> Model {
    match if depth == 0 { 9 } else { rng.u8(..8) } {
        0 => Model::List(Box::new(Model::Object(members(rng, depth - 1)))),
        1 => Model::Map(Box::new(Model::Object(members(rng, depth - 1)))),
        2 => Model::Nullable(Box::new(Model::Object(members(rng, depth - 1)))),
        3 => Model::Object(members(rng, depth - 1)),
        4 => Model::Union([members(rng, depth - 1), members(rng, depth - 1)]),
        _ => leaf(rng),
    }
}

/// Every object draws on the same few names, so an edit in the wrong place would show.
fn members(rng: &mut Rng, depth: u8) -> Object {
    use Change::*;
    let members = (0..rng.usize(1..=3)).map(|index| {
        let change = rng.choice([
            None, None, None, None, Renamed, Renamed, Renamed, Filled, Filled, Dropped, Added, Gone, Required,
        ]);
        let change = change.unwrap();
        let model = match change {
            Filled => Model::Leaf([json!({ "type": "string" }), json!({ "type": "string" })]),
            None | Renamed => model(rng, depth),
            _ => leaf(rng),
        };
        Member {
            name: format!("m{index}"),
            model,
            is_required: rng.bool() && matches!(change, None | Renamed | Dropped),
            change,
        }
    });
    let members = members.collect();
    Object { is_closed: rng.u8(..8) > 0, members }
}

impl Member {
    /// Its name in the old version or the new, if it is there.
    fn name_in(&self, is_new: bool) -> Option<String> {
        match (self.change, is_new) {
            (Change::Renamed, true) => Some(format!("{}_new", self.name)),
            (Change::Dropped | Change::Gone, true) | (Change::Added | Change::Filled, false) => None,
            _ => Some(self.name.clone()),
        }
    }
}

/// The schema at `pointer` in one version. Its lines for `exactify.toml` go to `edits`.
fn schema(model: &Model, is_new: bool, pointer: &str, edits: &mut Vec<String>) -> Value {
    let mut at = |model, step: &str| schema(model, is_new, &format!("{pointer}/{step}"), edits);
    match model {
        Model::Leaf(versions) => versions[usize::from(is_new)].clone(),
        Model::List(item) => json!({ "type": "array", "items": at(item, "items") }),
        Model::Map(value) => json!({ "type": "object", "additionalProperties": at(value, "additionalProperties") }),
        Model::Nullable(value) => json!({ "anyOf": [{ "type": "null" }, at(value, "anyOf/1")] }),
        Model::Object(members) => object_schema(members, is_new, pointer, edits),
        Model::Union(branches) => {
            let branches = branches.iter().enumerate().map(|(index, branch)| {
                let mut branch = object_schema(branch, is_new, &format!("{pointer}/oneOf/{index}"), edits);
                branch["properties"]["tag"] = json!({ "const": format!("t{index}") });
                branch["required"].as_array_mut().unwrap().push(json!("tag"));
                branch
            });
            json!({ "oneOf": branches.collect::<Vec<_>>() })
        }
    }
}

fn object_schema(
    Object { is_closed, members }: &Object,
    is_new: bool,
    pointer: &str,
    edits: &mut Vec<String>,
) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for member in members {
        let Some(name) = member.name_in(is_new) else { continue };
        let pointer = format!("{pointer}/properties/{name}");
        match (member.change, is_new) {
            (Change::Renamed, false) => edits.push(format!("renamed.{pointer:?} = \"{name}_new\"")),
            (Change::Dropped, false) => edits.push(format!("{pointer:?}")),
            (Change::Filled, true) => edits.push(format!("filled.{pointer:?} = \"filled\"")),
            _ => {}
        }
        if member.is_required || is_new && matches!(member.change, Change::Required | Change::Filled) {
            required.push(name.clone());
        }
        properties.insert(name, schema(&member.model, is_new, &pointer, edits));
    }
    object(*is_closed, &required.iter().map(String::as_str).collect::<Vec<_>>(), properties.into())
}

/// What the old `value` should become, unless two of its members would get one name.
fn converted(model: &Model, value: &Value) -> Option<Value> {
    let (object, members) = match (model, value) {
        (Model::List(item), Value::Array(items)) => return items.iter().map(|it| converted(item, it)).collect(),
        (Model::Map(model), Value::Object(members)) => {
            return members.iter().map(|(name, it)| Some((name.clone(), converted(model, it)?))).collect();
        }
        (Model::Nullable(model), _) => return converted(model, value),
        (Model::Object(object), Value::Object(members)) => (object, members),
        (Model::Union(branches), Value::Object(members)) => (&branches[usize::from(members["tag"] == "t1")], members),
        _ => return Some(value.clone()),
    };
    let mut new = Map::new();
    for (name, value) in members {
        let (name, value) = match object.members.iter().find(|it| it.name_in(false).as_ref() == Some(name)) {
            Some(member) if member.change == Change::Dropped => continue,
            Some(member) => (member.name_in(true).unwrap_or(name.clone()), converted(&member.model, value)?),
            None => (name.clone(), value.clone()),
        };
        if new.insert(name, value).is_some() {
            return None;
        }
    }
    for member in object.members.iter().filter(|member| member.change == Change::Filled) {
        new.entry(&member.name).or_insert(json!("filled"));
    }
    Some(new.into())
}

/// Whether two documents are equal, with `1` equal to `1.0`.
fn is_equal(a: &Value, b: &Value) -> bool {
    jsonschema::is_valid(&json!({ "const": a }), b)
}

#[test]
fn where_drift_says_from_every_old_document_converts_and_loses_nothing() {
    let mut versions = Versions::new("random-conversions");
    versions.folder.file("exactify.toml", "[[schema]]\npath = \"none.json\"\n").file("none.json", "{}").commit();
    let mut families = Vec::new();
    for seed in 0..60 {
        let (model, mut edits) = (Model::Object(members(&mut Rng::with_seed(seed), 2)), Vec::new());
        let schemas = [false, true].map(|is_new| schema(&model, is_new, "", &mut edits));
        let (dropped, others): (Vec<String>, Vec<String>) = edits.into_iter().partition(|line| line.starts_with('"'));
        versions.add(
            &format!("f{seed}"),
            &schemas,
            &format!("dropped = [{}]\n{}", dropped.join(", "), others.join("\n")),
        );
        let mut subject = Subject::new(&config(&schemas[0])).unwrap();
        let samples = subject.sample(&subject.root(), seed, 4).unwrap().into_iter().filter(|case| case.valid);
        families.push((
            format!("f{seed}"),
            model,
            schemas,
            samples.map(|case| case.text.parse::<Value>().unwrap()).collect::<Vec<_>>(),
        ));
    }
    versions.folder.run("generate", 0);
    let report: Value =
        versions.folder.run("drift --against HEAD --format json --fail-on none", 0).stdout.parse().unwrap();
    let said = |family: &str| {
        let mut reports = report["schemas"].as_array().unwrap().iter();
        &reports.find(|it| it["module"] == format!("{family}::v2")).unwrap()["conversion"]
    };
    for (family, _, _, documents) in &mut families {
        documents.extend(said(family).get("witness").cloned());
    }

    let jobs = families
        .iter()
        .flat_map(|(family, _, _, documents)| documents.iter().map(move |it| (family.as_str(), 1, 2, it)));
    let mut results = versions.convert(&jobs.collect::<Vec<_>>(), "").into_iter();
    let (mut proved, mut refuted, mut checked) = (0, 0, 0);
    for (family, model, [_, new], documents) in &families {
        let (validator, is_from) = (jsonschema::validator_for(new).unwrap(), said(family)["trait"] == "From");
        assert_eq!(is_from, versions.always_converts(family, 2), "{family}");
        for (old, result) in documents.iter().zip(results.by_ref()) {
            let expected = converted(model, old).filter(|it| validator.is_valid(it));
            match (&expected, &result) {
                (Some(expected), Ok(new)) if is_equal(expected, new) && said(family).get("witness") != Some(old) => {}
                (None, Err(_)) if !is_from => {}
                _ => panic!("{family}: {old} gives {result:?}, and not {expected:?}; drift said {}", said(family)),
            }
            checked += usize::from(is_from);
        }
        proved += usize::from(is_from);
        refuted += usize::from(said(family).get("witness").is_some());
    }
    assert!(proved >= 20 && refuted >= 15 && checked >= 500, "{proved} proved, {refuted} refuted, {checked} documents");
    assert!(proved + refuted >= 57, "only {} of 60 are decided", proved + refuted);
}
