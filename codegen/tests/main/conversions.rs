//! Conversions between versions: what `follows`, `renamed`, `dropped` and `filled` generate.

use serde_json::{Value, json};

use crate::outside::Outside;
use crate::{Folder, assert_has};

pub fn object(closed: bool, required: &[&str], members: Value) -> Value {
    json!({ "type": "object", "additionalProperties": !closed, "required": required, "properties": members })
}

fn text() -> Value {
    json!({ "type": "string" })
}

/// Modules in a crate of their own, with a program that converts documents between them.
pub struct Versions {
    pub folder: Folder,
    manifest: String,
    pub program: Outside,
}

impl Versions {
    pub fn new(name: &str) -> Self {
        let program = Outside::on_runtime(name);
        Self { folder: Folder(program.folder.clone()), manifest: "out-dir = \"src/generated\"\n".to_owned(), program }
    }

    /// Adds `family::v1` and each later version, the last of which has the `edits`.
    pub fn add(&mut self, family: &str, schemas: &[Value], edits: &str) {
        for (number, schema) in (1..).zip(schemas) {
            self.folder.file(&format!("{family}/{number}.json"), schema.to_string());
            self.manifest +=
                &format!("[[schema]]\npath = \"{family}/{number}.json\"\nmodule = \"{family}::v{number}\"\n");
            self.manifest += "root-type = \"Root\"\nbuilders = false\n";
            if number > 1 {
                self.manifest += &format!("follows = \"{family}::v{}\"\n", number - 1);
            }
        }
        self.manifest += &format!("{edits}\n");
        self.folder.file("exactify.toml", &self.manifest);
    }

    pub fn always_converts(&self, family: &str, version: usize) -> bool {
        let code = self.folder.read(&format!("src/generated/{family}/v{version}.conversions.rs"));
        code.contains(&format!("impl From<&super::v{}::Root> for Root", version - 1))
    }

    /// For each family, old version, new version and document: the new document, or the error as a string.
    pub fn convert(&self, jobs: &[(&str, usize, usize, &Value)], more: &str) -> Vec<Result<Value, String>> {
        let mut arms: Vec<String> = jobs.iter().map(|(family, old, new, _)| {
            format!("\"{family} {old} {new}\" => {family}::v{old}::Root::from_value(json).and_then(|it| {family}::v{new}::from_v{old}(&it)?.to_value()),\n")
        }).collect();
        arms.sort();
        arms.dedup();
        let main =
            include_str!("programs/conversions.rs").replace("// ARMS\n", &arms.concat()).replace("// MORE\n", more);
        let jobs: Vec<Value> =
            jobs.iter().map(|(family, old, new, json)| json!([format!("{family} {old} {new}"), json])).collect();
        let output = self.program.file("src/main.rs", main).file("jobs.json", json!(jobs).to_string()).cargo(&["run"]);
        let output = output.unwrap_or_else(|output| panic!("{output}"));
        serde_json::from_str(&output).unwrap_or_else(|_| panic!("{output}"))
    }
}

struct Case {
    name: &'static str,
    schemas: [Value; 2],
    edits: &'static str,
    always: bool,
    /// Old documents, each with the new one or the start of its error.
    documents: Vec<(Value, Result<Value, &'static str>)>,
}

fn cases() -> Vec<Case> {
    let case = |name, old, new, edits, always, documents| Case { name, schemas: [old, new], edits, always, documents };
    let with = |closed, key: &str| object(closed, &[], json!({ key: text() }));
    let tagged = |key: &str, more: Value| {
        let branch = |tag: &str, key: &str| object(true, &["is"], json!({ "is": { "const": tag }, key: text() }));
        let mut first = branch("a", key);
        if !more.is_null() {
            (first["properties"]["n"], first["required"]) = (more, json!(["is", "n"]));
        }
        json!({ "type": "array", "items": { "oneOf": [first, branch("b", "x")] } })
    };
    let conditional = |key: &str| {
        let mut schema =
            object(true, &["is", "body"], json!({ "is": { "enum": ["a", "b"] }, "body": { "type": "object" } }));
        schema["if"] = json!({ "properties": { "is": { "const": "a" } } });
        schema["then"] = json!({ "properties": { "body": with(true, "x") } });
        schema["else"] = json!({ "properties": { "body": with(true, key) } });
        schema
    };
    let tree = |left: &str, right: &str| object(true, &[], json!({ left: { "$ref": "#" }, right: { "$ref": "#" } }));
    let map = |key: &str| json!({ "type": "object", "properties": { "own": with(true, "x") }, "additionalProperties": with(true, key) });
    let stating = |version: &str, unit: &str| {
        object(
            true,
            &["api_version", "unit"],
            json!({ "api_version": { "const": version }, "unit": { "const": unit } }),
        )
    };
    let at_most = |limit: u8| object(true, &[], json!({ "x": { "type": "string", "maxLength": limit } }));
    let either = |first: Value, second: Value| json!({ "oneOf": [first, second] });
    let (a_and_n, b_and_n) = (json!({ "a": { "type": "null" }, "n": text() }), json!({ "b": text(), "n": text() }));
    let beside_open = |closed, members: &Value| {
        either(object(closed, &["a"], members.clone()), object(false, &["b"], b_and_n.clone()))
    };
    let (only_a, drop_n) = (json!({ "a": { "type": "null" } }), r#"dropped = "/oneOf/0/properties/n""#);
    let holding = |tag: &str, x: Value| object(true, &["k"], json!({ "k": { "const": tag }, "x": x }));
    let number = json!({ "type": "number" });
    let integer_or_not = either(json!({ "type": "integer" }), json!({ "not": { "type": "integer" } }));
    let (rename, drop) = (r#"renamed = { "/properties/x" = "y" }"#, r#"dropped = "/properties/x""#);
    vec![
        case(
            "open_sibling",
            beside_open(true, &a_and_n),
            beside_open(true, &only_a),
            drop_n,
            true,
            vec![
                (json!({ "a": null, "n": "1" }), Ok(json!({ "a": null }))),
                (json!({ "a": 1, "b": "", "n": "1" }), Ok(json!({ "a": 1, "b": "", "n": "1" }))),
            ],
        ),
        case(
            "both_open",
            beside_open(false, &a_and_n),
            beside_open(false, &only_a),
            drop_n,
            false,
            vec![
                (json!({ "a": null, "n": "1" }), Ok(json!({ "a": null }))),
                (json!({ "b": "", "n": "1" }), Ok(json!({ "b": "", "n": "1" }))),
                (json!({ "a": 1, "b": "", "n": "1" }), Err("this object has the required members of two")),
            ],
        ),
        case(
            "digits_kept",
            holding("a", number.clone()),
            either(holding("a", number.clone()), holding("b", json!({}))),
            "",
            true,
            vec![],
        ),
        case(
            "digits_lost",
            holding("a", number.clone()),
            either(holding("a", json!({})), holding("b", number)),
            "",
            false,
            vec![],
        ),
        case("digits_huge", holding("a", json!({})), holding("a", integer_or_not), "", false, vec![]),
        case(
            "data",
            object(true, &[], json!({ "tls_version": { "const": "1.2" }, "version": { "enum": [1, 2] } })),
            object(true, &[], json!({ "tls_version": { "const": "1.3" }, "version": { "const": 2 } })),
            "",
            false,
            vec![
                (json!({ "tls_version": "1.2" }), Err("/tls_version: ")),
                (json!({ "version": 1 }), Err("/version: ")),
            ],
        ),
        case("wider", at_most(1), at_most(2), "", true, vec![(json!({ "x": "a" }), Ok(json!({ "x": "a" })))]),
        case("tighter", at_most(2), at_most(1), "", false, vec![(json!({ "x": "ab" }), Err("/x: \"ab\""))]),
        case(
            "renamed",
            with(true, "x"),
            with(true, "y"),
            rename,
            true,
            vec![(json!({ "x": "a" }), Ok(json!({ "y": "a" })))],
        ),
        case(
            "clash",
            with(false, "x"),
            with(false, "y"),
            rename,
            false,
            vec![
                (json!({ "x": "a", "z": 1 }), Ok(json!({ "y": "a", "z": 1 }))),
                (
                    json!({ "x": "a", "y": "b" }),
                    Err("/x: this member is renamed to \"y\", which the object already has"),
                ),
            ],
        ),
        case(
            "swapped",
            object(true, &["x"], json!({ "x": text(), "y": { "type": "integer" } })),
            object(true, &["y"], json!({ "y": text(), "x": { "type": "integer" } })),
            r#"renamed = { "/properties/x" = "y", "/properties/y" = "x" }"#,
            true,
            vec![(json!({ "x": "a", "y": 1 }), Ok(json!({ "y": "a", "x": 1 })))],
        ),
        case("no_place", with(true, "x"), with(true, "y"), "", false, vec![(json!({ "x": "a" }), Err("/x: "))]),
        case("dropped", with(true, "x"), with(true, "y"), drop, true, vec![(json!({ "x": "a" }), Ok(json!({})))]),
        case(
            "undeclared",
            with(false, "x"),
            object(false, &[], json!({})),
            "",
            true,
            vec![(json!({ "x": "a" }), Ok(json!({ "x": "a" })))],
        ),
        case(
            "digits",
            object(false, &[], json!({ "x": { "type": "number" } })),
            object(false, &[], json!({})),
            "",
            false,
            vec![],
        ),
        case(
            "unfilled",
            with(true, "x"),
            object(true, &["x"], json!({ "x": text() })),
            "",
            false,
            vec![(json!({}), Err("/x: this required"))],
        ),
        case(
            "filled",
            with(true, "x"),
            object(
                true,
                &["x", "day", "no"],
                json!({ "x": text(), "day": { "type": "string", "format": "date" }, "no": { "type": "null" } }),
            ),
            "filled = { \"/properties/x\" = \"a\\\"\", \"/properties/day\" = 2026-03-04 }\nfilled-with-null = \"/properties/no\"",
            true,
            vec![
                (json!({}), Ok(json!({ "x": "a\"", "day": "2026-03-04", "no": null }))),
                (json!({ "x": "b" }), Ok(json!({ "x": "b", "day": "2026-03-04", "no": null }))),
            ],
        ),
        case(
            "branch",
            tagged("x", Value::Null),
            tagged("y", json!({ "type": "integer" })),
            "renamed = { \"/items/oneOf/0/properties/x\" = \"y\" }\nfilled = { \"/items/oneOf/0/properties/n\" = 1 }",
            true,
            vec![(
                json!([{ "is": "a", "x": "1" }, { "is": "b", "x": "2" }]),
                Ok(json!([{ "is": "a", "y": "1", "n": 1 }, { "is": "b", "x": "2" }])),
            )],
        ),
        case(
            "condition",
            conditional("x"),
            conditional("y"),
            r#"renamed = { "/else/properties/body/properties/x" = "y" }"#,
            true,
            vec![
                (json!({ "is": "a", "body": { "x": "1" } }), Ok(json!({ "is": "a", "body": { "x": "1" } }))),
                (json!({ "is": "b", "body": { "x": "1" } }), Ok(json!({ "is": "b", "body": { "y": "1" } }))),
            ],
        ),
        case(
            "recursive",
            tree("l", "r"),
            tree("left", "right"),
            r#"renamed = { "/properties/l" = "left", "/properties/r" = "right" }"#,
            true,
            vec![(
                json!({ "l": { "r": { "l": {} } }, "r": {} }),
                Ok(json!({ "left": { "right": { "left": {} } }, "right": {} })),
            )],
        ),
        case(
            "map",
            map("x"),
            map("y"),
            r#"renamed = { "/additionalProperties/properties/x" = "y" }"#,
            true,
            vec![(
                json!({ "own": { "x": "1" }, "k": { "x": "2" } }),
                Ok(json!({ "own": { "x": "1" }, "k": { "y": "2" } })),
            )],
        ),
        case(
            "version",
            stating("1", "kWh"),
            stating("2", "kWh"),
            "",
            true,
            vec![(json!({ "api_version": "1", "unit": "kWh" }), Ok(json!({ "api_version": "2", "unit": "kWh" })))],
        ),
        case(
            "constant",
            stating("1", "kWh"),
            stating("2", "Wh"),
            "",
            false,
            vec![(json!({ "api_version": "1", "unit": "kWh" }), Err("/unit: "))],
        ),
        case(
            "restated",
            stating("1", "kwh"),
            stating("1", "kWh"),
            "dropped = \"/properties/unit\"\nfilled = { \"/properties/unit\" = \"kWh\" }",
            true,
            vec![(json!({ "api_version": "1", "unit": "kwh" }), Ok(json!({ "api_version": "1", "unit": "kWh" })))],
        ),
    ]
}

/// The traits, and a chain of three versions.
const TRAITS: &str = r##"
    let old = renamed::v1::Root::from_json(r#"{"x": "a"}"#).unwrap();
    assert_eq!(renamed::latest::Root::from(&old).y.unwrap(), "a");
    assert_eq!(renamed::v2::Root::from(old).y.unwrap(), "a");
    let old = chain::v1::Root::from_json(r#"{"x": "ab"}"#).unwrap();
    let _: chain::v3::Root = chain::v2::Root::from_json("{}").unwrap().into();
    assert_eq!(chain::v3::Root::try_from(&old).unwrap_err().pointer(), "/x");
    let mut edited = undeclared::v1::Root::from_json("{}").unwrap();
    edited.extra.insert("x".into(), 1.into());
    assert_eq!(undeclared::v2::from_v1(&edited).unwrap_err().rule(), exactify_runtime::Rule::Misplaced);
"##;

#[test]
fn documents_convert_as_the_configuration_says() {
    let (cases, mut versions) = (cases(), Versions::new("conversions"));
    for case in &cases {
        versions.add(case.name, &case.schemas, case.edits);
    }
    let at_most = |key: &str, limit: u8| object(true, &[], json!({ key: { "type": "string", "maxLength": limit } }));
    versions.add(
        "chain",
        &[at_most("x", 2), at_most("x", 1), at_most("y", 1)],
        r#"renamed = { "/properties/x" = "y" }"#,
    );
    versions.folder.run("generate", 0);

    let documents = || cases.iter().flat_map(|case| case.documents.iter().map(move |document| (case.name, document)));
    let mut jobs: Vec<_> = documents().map(|(name, (old, _))| (name, 1, 2, old)).collect();
    let first = json!({ "x": "a" });
    jobs.push(("chain", 1, 3, &first));
    let mut results = versions.convert(&jobs, TRAITS);
    assert_eq!(results.pop().unwrap(), Ok(json!({ "y": "a" })));
    for ((name, (old, expected)), result) in documents().zip(results) {
        match (expected, &result) {
            (Ok(expected), Ok(new)) if expected == new => {}
            (Err(start), Err(error)) if error.starts_with(start) => {}
            _ => panic!("{name}: {old} gives {result:?}, and not {expected:?}"),
        }
    }
    for case in &cases {
        assert_eq!(versions.always_converts(case.name, 2), case.always, "{}", case.name);
    }
}

#[test]
fn a_setting_that_does_not_fit_is_a_located_error() {
    let with = |key: &str| object(true, &[], json!({ key: text() }));
    let alike = |key: &str| json!({ "anyOf": [object(true, &[], json!({ key: text(), "n": text() })), with("x")] });
    let crossed = |a: Value| {
        let branch =
            |required, p: &str, q: &str| object(true, &[required], json!({ "p": { "$ref": p }, "q": { "$ref": q } }));
        json!({ "anyOf": [branch("p", "#/$defs/a", "#/$defs/b"), branch("p", "#/$defs/b", "#/$defs/a")], "$defs": { "a": a, "b": with("x") } })
    };
    let parties = |bill: Value| {
        let mut schema = object(true, &[], json!({ "bill": bill, "ship": { "$ref": "#/$defs/a" } }));
        schema["$defs"] = json!({ "a": with("x") });
        schema
    };
    let split = || [parties(json!({ "$ref": "#/$defs/a" })), parties(with("y"))];
    for (schemas, edits, message) in [
        (split(), r#"dropped = "/$defs/a/properties/x""#, "still has `x` at some of its places"),
        (split(), r#"renamed = { "/$defs/a/properties/x" = "y" }"#, "no member `y` where the old has `x`"),
        (
            [crossed(with("x")), crossed(with("y"))],
            r#"dropped = "/$defs/a/properties/x""#,
            "neither a tag nor a required member",
        ),
        (
            [with("x"), object(false, &[], json!({ "in": with("y") }))],
            r#"renamed = { "/properties/x" = "y" }"#,
            "no member `y` where",
        ),
        (
            [with("x"), with("y")],
            r#"renamed = { "/properties/z" = "y" }"#,
            "`/properties/z` is no member of the old schema",
        ),
        ([with("x"), with("y")], r#"renamed = { "/properties/x" = "z" }"#, "the new schema has no member `z`"),
        ([with("x"), with("y")], r#"dropped = ["/x"]"#, "`/x` is no member of the old schema"),
        (
            [with("x"), with("y")],
            r#"filled = { "/properties/y" = 1 }"#,
            "the new schema does not accept 1 at `/properties/y`",
        ),
        ([with("x"), with("y")], r#"filled = { "/properties/y" = nan }"#, "JSON has no `nan`"),
        (
            [alike("x"), alike("y")],
            r#"renamed = { "/anyOf/0/properties/x" = "y" }"#,
            "neither a tag nor a required member",
        ),
    ] {
        let mut versions = Versions::new("conversion-errors");
        versions.add("a", &schemas, edits);
        assert_has(&versions.folder.run("generate", 2).stderr, &[message, "-->"]);
        assert!(!versions.folder.0.join("src/generated").exists());
    }
    let folder = Folder::new("conversion-order");
    folder.file("a.json", "{}").file("exactify.toml", "[[schema]]\npath = \"a.json\"\nfollows = \"a\"\n");
    assert_has(&folder.run("generate", 2).stderr, &["`a` follows `a`, which is no module above it"]);
}

#[test]
#[ignore = "needs the publisher's schemas in ../shared; .ci/corpora runs it"]
fn the_four_published_versions_of_trust_graduations_event_form_a_chain() {
    let history = crate::outside::checkout().join("../shared/upstream/trust-graduation/history");
    let read =
        |name| serde_json::from_slice(&std::fs::read(history.join(format!("{name}.schema.json"))).unwrap()).unwrap();
    let mut versions = Versions::new("history");
    versions.add("event", &["1-8ec59ad", "2-de423d1", "3-384dde8", "4-da3dab5"].map(read), "");
    versions.folder.run("generate", 0);
    // The second lists the types, the third declares new members of an open object, and the fourth only moves.
    assert_eq!([2, 3, 4].map(|version| versions.always_converts("event", version)), [false, false, true]);

    let event = |more: Value| {
        let mut event = json!({ "actionClass": "email.send", "type": "approved", "editDistance": 0.25, "own": [1] });
        event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        event
    };
    let documents =
        [json!({}), json!({ "sourceType": "receipt" }), json!({ "type": "liked" }), json!({ "decisionWeight": 2 })]
            .map(event);
    let typed = r##"let old = event::v1::Root::from_json(r#"{"actionClass": "a", "type": "held", "sourceType": "receipt"}"#).unwrap();
        let new = event::v4::Root::from(event::v3::Root::try_from(&old).unwrap());
        assert!(new.extra.is_empty() && new.type_ == event::v4::root::Type::Held);"##;
    let results = versions.convert(&documents.each_ref().map(|document| ("event", 1, 4, document)), typed);
    assert_eq!(results[..2], [Ok(documents[0].clone()), Ok(documents[1].clone())]);
    assert_has(results[2].as_ref().unwrap_err(), &["/type: \"liked\""]);
    assert_has(results[3].as_ref().unwrap_err(), &["/decisionWeight: 2 is above"]);
}
