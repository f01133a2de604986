//! Descriptions, CRDs, folders and pointers through the command: names, messages, `explain`, `verify` and `drift`.

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const SHOP: &str = "\
openapi: 3.0.3
paths:
  /pets:
    $ref: paths/pets.yaml
  /health:
    get:
      responses:
        200:
          content:
            application/json: { schema: { type: object, properties: { up: { type: boolean } } } }
components:
  schemas:
    Pet: { $ref: schemas/pet.yaml }
    Cat:
      allOf:
        - $ref: '#/components/schemas/Pet'
        - properties: { lives: { type: integer, maximum: 9 } }
    Tag: { type: object, properties: { label: { type: string, maxLength: 20 } } }
";

const PETS: &str = "\
post:
  operationId: addPet
  requestBody:
    content:
      application/json: { schema: { type: object, properties: { pet: { $ref: ../schemas/pet.yaml } } } }
  responses:
    '201':
      content:
        application/json: { schema: { type: object, properties: { id: { type: integer } } } }
    '404':
      content:
        application/json: { schema: { type: object, properties: { why: { type: string } } } }
";

const PET: &str = "\
type: object
required: [kind]
properties: { kind: { type: string }, name: { type: string, nullable: true } }
discriminator: { propertyName: kind }
";

fn shop(name: &str) -> Folder {
    let folder = Folder::new(name);
    folder.file("api/shop.yaml", SHOP).file("api/paths/pets.yaml", PETS).file("api/schemas/pet.yaml", PET);
    folder
}

fn crd(kind: &str, versions: &[(&str, &str)]) -> String {
    let versions = versions.iter().map(|(name, spec)| {
        format!("    - name: {name}\n      schema:\n        openAPIV3Schema:\n          properties:\n            spec: {spec}\n")
    });
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n  \
         names: {{ kind: {kind}, plural: things }}\n  versions:\n{}",
        versions.collect::<String>()
    )
}

#[test]
fn a_description_in_several_files_has_a_type_for_each_schema_and_body() {
    let folder = shop("description");
    let ran = folder.run("generate api/shop.yaml", 0);
    let structs = ["Cat", "Tag", "AddPetRequest", "AddPetResponse", "AddPet404Response", "GetHealthResponse"];
    structs.iter().for_each(|name| assert_has(&ran.stdout, &[&format!("pub struct {name} ")]));
    assert_has(&ran.stdout, &["pub enum Pet ", "pub name: Option<rt::Nullable<String>>"]);
    assert!(!ran.stdout.contains("file:/") && !ran.stdout.contains("addPet"));
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    // No type stands for the description, and no module for one of its files.
    for unwanted in ["pub struct Shop", "pub type Pet ", "pub mod pets", "pub mod shop"] {
        assert!(!ran.stdout.contains(unwanted), "{unwanted}");
    }
    assert_eq!(folder.run("generate api", 0).stdout, ran.stdout);

    let part = folder.run("generate api/shop.yaml#/components/schemas/Tag --root-type Label", 0).stdout;
    assert!(part.contains("pub struct Label ") && !part.contains("Cat"), "{part}");
    let renamed = folder.run("generate api/shop.yaml --rename-field /components/schemas/Tag/properties/label=text", 0);
    assert_has(&renamed.stdout, &["pub text: "]);

    folder.file("cat.json", r#"{ "kind": "Cat", "lives": 10 }"#);
    assert_has(&folder.run("verify api/shop.yaml --samples 3", 0).stdout, &["exact:"]);
    assert_has(&folder.run("verify api/shop.yaml cat.json", 2).stderr, &["FILE#/POINTER"]);
    let ran = folder.run("verify api/shop.yaml#/components/schemas/Pet cat.json --samples 3", 1);
    assert_has(&ran.stdout, &["maximum at /lives", "exact:"]);
}

#[test]
fn a_stream_of_crds_has_a_module_for_each_version_and_explain_lists_its_cel_rules() {
    let cel = "{ type: string, x-kubernetes-validations: [{ rule: self.size() > 1 }, { rule: self != 'a' }] }";
    let stream = [
        crd("Job", &[("v1", cel), ("v2beta1", "{ type: integer }")]),
        "apiVersion: v1\nkind: Namespace\n".to_owned(),
        crd("Task", &[("v1", cel)]),
    ];
    let folder = Folder::new("crds");
    folder.file("all.yaml", format!("---\n{}---\n", stream.join("---\n")));
    let ran = folder.run("explain all.yaml", 0);
    assert_has(&ran.stdout, &["v1::Job\n", "v2beta1::Job\n", "v1::Task\n", "self.size() > 1; self != 'a'"]);
    assert!(!ran.stdout.contains("not enforced") && ran.stderr.is_empty());
    assert_has(
        &folder.run("explain all.yaml --cel=false", 0).stdout,
        &["not enforced    self != 'a'", "4 not enforced"],
    );

    let job = |version| format!("apiVersion: example.com/{version}\nkind: Job\nspec: 1\n");
    folder.file("jobs.yaml", [job("v2beta1"), job("v1")].join("---\n"));
    let ran = folder.run("verify all.yaml jobs.yaml --samples 2", 1);
    assert_has(&ran.stdout, &["jobs.yaml:5", "1 accepted, 1 rejected", "exact:"]);
}

#[test]
fn drift_reports_type_by_type() {
    let folder = shop("drift-by-type");
    let edited = SHOP.replace("maxLength: 20", "maxLength: 10").replace("maximum: 9", "maximum: 10");
    folder.file("api/next.yaml", edited.replace("/health", "/status"));
    folder.file("old.yaml", crd("Job", &[("v1", "{ type: string }"), ("v2", "{ type: string }")]));
    let set = "{ type: array, items: { type: object }, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a] }";
    folder.file("new.yaml", crd("Job", &[("v2", "{ type: string }"), ("v3", set)]));
    folder.file("atomic.yaml", folder.read("new.yaml").replace("type: map", "type: atomic"));
    let verdicts = |files: &str| -> Vec<String> {
        let report: Value =
            serde_json::from_str(&folder.run(&format!("drift {files} --format json"), 1).stdout).unwrap();
        let line = |it: &Value| {
            let name = it["module"].as_str().unwrap().split_once(' ').unwrap().1;
            format!("{name} {} {}", it["verdict"].as_str().unwrap(), it["changes"].as_array().unwrap().len())
        };
        report["schemas"].as_array().unwrap().iter().map(line).collect()
    };
    let expected = [
        "(Pet) wider 1",
        "(Cat) wider 1",
        "(Tag) narrower 1",
        "(addPet request) wider 0",
        "(addPet response) same 0",
        "(addPet 404 response) same 0",
        "(get /status response) added 0",
        "(get /health response) removed 0",
        "(GET /status) added 0",
        "(GET /health) removed 0",
    ];
    assert_eq!(verdicts("api/shop.yaml api/next.yaml"), expected);
    assert_has(&folder.run("drift api/shop.yaml api/next.yaml", 1).stdout, &["2 types are the same. Failed"]);
    assert_eq!(verdicts("old.yaml new.yaml"), ["(v2.Job) same 0", "(v3.Job) added 0", "(v1.Job) removed 0"]);
    assert_eq!(verdicts("atomic.yaml new.yaml")[1], "(v3.Job) narrower 2");
}

#[test]
fn a_file_that_is_broken_or_none_of_these_is_located() {
    let bad_schema = "openapi: 3.0.0\ncomponents:\n  schemas:\n    A: { type: text }\n    B: { type: string }\n";
    let cases: &[(&str, &str, &[&str])] = &[
        ("", "name: shop\nversion: 1\n", &["no JSON Schema, OpenAPI description or CRD", "a.yaml:1:1"]),
        ("", "apiVersion: apps/v1\nkind: Deployment\n", &["\"Deployment\", and not a CRD", "a.yaml:2:7"]),
        ("", "kind: A\n---\nkind: B\n", &["several documents, and no CRD", "a.yaml:3:1"]),
        ("", "openapi: 4.0.0\n", &["not a supported version", "a.yaml:1:10"]),
        ("", "swaggerVersion: '1.2'\n", &["convert the description"]),
        ("", "openapi: 3.1.0\npaths: {}\n", &["has no schemas", "a.yaml:1:1"]),
        ("", "openapi: 3.1.0\npaths: [a]\n", &["has to be an object", "a.yaml:2:8"]),
        ("", "openapi: 3.1.0\npaths: { /a: { $ref: '#/paths/~1a' } }\n", &["leads back to itself"]),
        ("", "openapi: 3.0.0\ncomponents: { schemas: { A: 1 } }\n", &["not a schema", "a.yaml:2:29"]),
        ("", bad_schema, &["not a valid OpenAPI 3.0 schema", "a.yaml:4:16"]),
        ("#/components/schemas/C", bad_schema, &["has no `#/components/schemas/C`", "a.yaml:4:5"]),
        ("#/openapi", bad_schema, &["is not a schema", "a.yaml:1:10"]),
        ("", "kind: CustomResourceDefinition\nspec: { group: a }\n", &["no `spec.names.kind`", "a.yaml:2:7"]),
        ("", &crd("A", &[("v1", "{ minimum: low }")]), &["not a valid Kubernetes schema", "a.yaml:11:30"]),
        ("", &crd("A", &[("v1", "1")]).replace("openAPIV3", "other"), &["no `schema.openAPIV3Schema`"]),
    ];
    let folder = Folder::new("bad-containers");
    for (pointer, text, expected) in cases {
        assert_has(&folder.file("a.yaml", text).run(&format!("generate a.yaml{pointer}"), 2).stderr, expected);
    }
    // What is not used does not count.
    folder.file("a.yaml", bad_schema).run("generate a.yaml#/components/schemas/B", 0);
}

#[test]
fn each_repair_is_a_warning_and_without_the_flag_the_message_names_it() {
    let members = [
        json!({ "required": true }),
        json!({ "type": "any" }),
        json!({ "extends": { "type": "string" } }),
        json!({ "minimum": 0, "exclusiveMinimum": true }),
        json!({ "items": [{}] }),
        json!({ "type": "string", "nullable": true }),
        json!({ "x-kubernetes-int-or-string": true }),
        json!({ "pattern": "(?i)a" }),
        json!({ "pattern": r"a\Z" }),
        json!({ "pattern": r"\p{Alnum}" }),
        json!({ "pattern": "[[:alpha:]]" }),
    ];
    let declared = ["http://json-schema.org/draft-03/schema#", "https://example.com/meta.json"];
    let schemas = members.map(|member| json!({ "properties": { "a": member } }));
    for schema in schemas.into_iter().chain(declared.map(|uri| json!({ "$schema": uri }))) {
        let config = crate::config(&schema);
        let strict = config.generate().map_or_else(|error| error.to_string(), |it| format!("{:?}", it.warnings()));
        assert_has(&strict, &["--lenient"]);
        let generated = config.lenient(true).generate().unwrap();
        assert!(
            matches!(generated.warnings(), [only] if only.line().is_some()),
            "{schema}: {:?}",
            generated.warnings()
        );
    }
}

#[test]
fn a_folder_is_its_schemas_and_a_reference_needs_no_extension() {
    let folder = Folder::new("folders");
    for version in ["old", "new"] {
        folder
            .file(&format!("{version}/a.json"), r#"{ "type": "object", "properties": { "b": { "$ref": "more/b" } } }"#);
        folder.file(&format!("{version}/more/b.json"), r#"{ "enum": ["x", "y"] }"#);
        folder.file(&format!("{version}/notes.txt"), "no schema");
    }
    assert_has(&folder.run("generate old", 0).stdout, &["pub mod a ", "pub mod b ", "Option<b::B>"]);
    folder.file("new/more/b.json", r#"{ "enum": ["x"] }"#);
    assert_has(&folder.run("drift old new", 1).stdout, &["new (a.json)", "new (more/b.json)", "narrower"]);
    assert_has(&folder.file("none/notes.txt", "").run("generate none", 2).stderr, &["has no `.json`"]);
}

#[test]
fn a_replaced_reference_needs_no_file() {
    let folder = Folder::new("replaced-references");
    let members = json!({ "a": { "$ref": "gone.json#/$defs/id" }, "b": { "$ref": "https://example.com/b.json" } });
    folder.file("a.json", json!({ "type": "object", "properties": members }).to_string());
    for [a, b] in [["/properties/a", "/properties/b"], ["gone.json#/$defs/id", "https://example.com/b.json"]] {
        let ran = folder.run(&format!("generate a.json --replace {a}=crate::A --replace {b}=crate::B"), 0);
        assert_has(&ran.stdout, &["Custom<crate::A>", "Custom<crate::B>"]);
    }
    assert_has(&folder.run("generate a.json --replace /properties/b=crate::B", 2).stderr, &["cannot read gone.json"]);
}

#[test]
fn drift_gives_a_nested_type_to_its_parent() {
    let description = |maximum: u8| {
        let store = json!({ "type": "object", "properties": { "size": { "type": "integer", "maximum": maximum } } });
        let schemas = json!({ "Pet": { "type": "object", "properties": { "store": store } }, "PetStore": {} });
        json!({ "openapi": "3.1.0", "components": { "schemas": schemas } }).to_string()
    };
    let folder = Folder::new("drift-nested");
    let ran = folder.file("a.json", description(5)).file("b.json", description(9)).run("drift a.json b.json", 1);
    assert_has(&ran.stdout, &["b.json (Pet)\n", "`pet::Store::size` was", "1 type is the same"]);
}

#[test]
fn kube_gives_each_resource_its_traits() {
    let folder = Folder::new("kube");
    folder.file("a.yaml", crd("Job", &[("v1", "{ type: string }"), ("v2", "{ type: integer }")]));
    let code = folder.run("generate a.yaml --kube", 0).stdout;
    assert_has(&code, &["impl ::k8s_openapi::Resource for v1::Job", "pub mod v2 {", "\"things\""]);
    assert_eq!(code.matches("impl ::k8s_openapi::Metadata for").count(), 2);
    assert_has(&folder.file("b.json", "{}").run("generate b.json --kube", 0).stderr, &["kube has no effect"]);
}
