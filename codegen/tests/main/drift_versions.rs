//! A new draft on its way in: `--update`, and the check of the pull request that follows.

use serde_json::{Value, json};

use crate::conversions::object;
use crate::{Folder, assert_has, server};

const MANIFEST: &str = "[[schema]]\npath = \"0.1.schema.json\"\nmodule = \"job::v0_1\"\nroot-type = \"Job\"\n";

fn job(version: &str, required: &[&str], members: Value) -> Value {
    let mut schema = object(true, required, members);
    schema["version"] = json!(version);
    schema
}

/// A checkout with `old` committed, and `new` in `draft.json`.
fn checkout(name: &str, manifest: &str, old: &Value, new: &Value) -> Folder {
    let folder = Folder::new(name);
    folder.file("exactify.toml", manifest).file("0.1.schema.json", old.to_string()).run("generate", 0);
    folder.file("draft.json", new.to_string()).commit();
    folder
}

#[test]
fn an_update_proposes_the_conversion_and_the_check_shows_the_change() {
    let owner = object(true, &[], json!({ "id": { "type": "string" } }));
    let old = job("0.1", &["owner"], json!({ "owner": owner, "state": { "enum": ["open"] } }));
    let new = job(
        "0.2",
        &["user", "tenant"],
        json!({ "user": owner, "state": { "enum": ["open", "done"] }, "tenant": { "type": "string" } }),
    );
    let folder = checkout(
        "new-draft",
        &format!("{MANIFEST}rename-type = {{ \"/properties/owner\" = \"Owner\" }}\n"),
        &old,
        &new,
    );
    let notes = folder.run("drift --upstream --update --from draft.json", 0).stderr;
    assert_has(&notes, &["added job::v0_2 from 0.2.schema.json", "`/properties/tenant` is now required"]);
    let manifest = folder.read("exactify.toml");
    assert_has(
        &manifest,
        &[
            "\nfollows = \"job::v0_1\"\n",
            "\nrenamed.\"/properties/owner\" = \"user\"\n",
            "\n# filled.\"/properties/tenant\" =\n",
        ],
    );
    assert_has(&manifest, &["\"/properties/user\" = \"Owner\""]);
    assert!(!manifest.contains("filled.\"/properties/user\""));

    let report = folder.run("drift --against HEAD", 0).stdout;
    assert_has(
        &report,
        &["job::v0_2, which follows job::v0_1", "`owner` is renamed to `user`", "`\"done\"`", "a minor version"],
    );
    assert_has(
        &report,
        &["`TryFrom`: this old document does not convert: \"tenant\" is a required property", "Passed"],
    );
    assert!(!report.contains("`user` is now required"), "{report}");

    let filled = manifest.replace("# filled.\"/properties/tenant\" =", "filled.\"/properties/tenant\" = \"main\"");
    assert_has(
        &folder.file("exactify.toml", &filled).run("drift --against HEAD", 0).stdout,
        &["`From`: every old document converts"],
    );

    // The rename has to be settled, in one of three ways.
    let rename = "renamed.\"/properties/owner\" = \"user\"";
    let report = folder.file("exactify.toml", filled.replace(rename, "")).run("drift --against HEAD", 1).stdout;
    assert_has(&report, &["`owner` may have been renamed to `user`", rename]);
    for settled in ["dropped = \"/properties/owner\"", "renamed.\"/properties/owner\" = \"owner\""] {
        folder.file("exactify.toml", filled.replace(rename, settled)).run("drift --against HEAD", 0);
    }

    // Once it is released, a conversion is API.
    folder.file("exactify.toml", &filled).run("generate", 0);
    assert_has(&folder.commit().run("drift --against HEAD", 0).stdout, &["No drift"]);
    assert_has(
        &folder.file("exactify.toml", &manifest).run("drift --against HEAD", 1).stdout,
        &["`From` has become `TryFrom`"],
    );
    let report = folder.file("exactify.toml", filled.replace("main", "other")).run("drift --against HEAD", 1).stdout;
    assert_has(&report, &["`from_v0_1` renames, drops or fills in other members"]);
}

#[test]
fn a_doubtful_rename_is_only_a_comment_and_its_text_stays_text() {
    let (text, odd) = (json!({ "type": "string" }), "a\"\n[[schema]]\u{1b}");
    let old = job("0.1", &[], json!({ "b": text, odd: text }));
    let new = job("0.2", &[odd.repeat(2).as_str()], json!({ odd.repeat(2): text, "c": text }));
    let folder = checkout("doubtful-rename", MANIFEST, &old, &new);
    folder.run("drift --upstream --update --from draft.json", 0);
    let manifest = folder.read("exactify.toml");
    assert_eq!(manifest.lines().filter(|line| line.starts_with("# renamed.")).count(), 2, "{manifest}");
    assert_eq!(manifest.lines().filter(|line| line.starts_with("[[schema]]")).count(), 2, "{manifest}");
    assert_has(&folder.run("drift --against HEAD", 1).stdout, &["Suspected renames"]);
}

#[test]
fn a_module_is_named_for_the_version_that_its_schema_states() {
    let constant = |value: &str| json!({ "properties": { "spec_version": { "const": value } } });
    let id = |version: &str| json!({ "$id": format!("https://127.0.0.1/spec/{version}/job-2.json") });
    for (old, new, module, file) in [
        (json!({ "version": "0.1" }), json!({ "version": "1.0" }), "v1_0", "1.0"),
        (json!({}), json!({ "version": 2 }), "v2", "2"),
        (id("0.1-draft"), id("0.2-draft"), "v0_2", "0.2"),
        (json!({ "title": "A11 Job v0.1" }), json!({ "title": "A11 Job v0.3" }), "v0_3", "0.3"),
        (constant("0.1.0-draft.1"), constant("0.2.0-draft.1"), "v0_2", "0.2"),
        (constant("0.1"), constant("2027-01-15-draft"), "v2027_01_15", "2027-01-15"),
        (constant("0.1.0-draft.1"), constant("0.1.0-draft.2"), "v0_1_r2", "0.1-r2"),
        (json!({ "title": "At most 5 jobs" }), json!({ "title": "At most 6 jobs" }), "v0_1_r2", "0.1-r2"),
    ] {
        let [old, new] = [(old, "object"), (new, "array")].map(|(mut schema, kind)| {
            schema["type"] = json!(kind);
            schema
        });
        let notes = checkout("stated-version", MANIFEST, &old, &new)
            .run("drift --upstream --update --from job=draft.json", 0)
            .stderr;
        assert_has(&notes, &[&format!("added job::{module} from {file}.schema.json")]);
    }
}

#[test]
fn a_draft_comes_from_a_new_address_and_is_watched_there() {
    let with = |version, limit: u8| {
        job(version, &[], json!({ "n": { "type": "string", "format": "uri", "maxLength": limit } }))
    };
    let new = with("0.2", 9);
    let folder = checkout("new-address", MANIFEST, &with("0.1", 9), &new);
    let address = server::serve(move |_| server::ok(new.to_string())) + "/job?version=2";
    assert_has(
        &folder.run(&format!("drift --upstream --from nothing={address}"), 2).stderr,
        &["with one of job::v0_1"],
    );
    folder.run(&format!("drift --upstream --update --from {address}"), 0);
    assert_has(&folder.read("exactify.toml"), &["module = \"job::v0_2\"", &format!("upstream = \"{address}\"")]);
    assert_has(&folder.run("drift --upstream --fail-on any", 0).stdout, &["job::v0_2: same"]);

    folder.file("page.json", r#"{"message": "Not Found"}"#);
    assert_has(&folder.run("drift --upstream --update --from page.json", 2).stderr, &["no keyword of a schema"]);
}

#[test]
fn an_append_only_project_takes_even_a_wider_draft_as_a_new_version() {
    let with = |pattern: &str| job("0.1", &[], json!({ "n": { "type": "string", "pattern": pattern } }));
    for (setting, status, note) in
        [("", 0, "updated job::v0_1 in place"), ("append-only = true\n", 1, "added job::v0_1_r2")]
    {
        let folder = checkout("append-only", &format!("{setting}{MANIFEST}"), &with("^a$"), &with("^[ab]$"));
        folder.run("drift --upstream --from draft.json", status);
        assert_has(&folder.run("drift --upstream --update --from draft.json", 0).stderr, &[note]);
    }
}

#[test]
fn a_report_for_a_pull_request_leads_with_what_breaks_and_shows_a_move_once() {
    let version = |number: usize, key: &str| {
        let described =
            |index| (format!("m{index}"), json!({ "type": "string", "description": format!("{number}").repeat(500) }));
        let mut members: serde_json::Map<_, _> = (0..400).map(described).collect();
        members.insert(key.to_owned(), object(true, &[], json!({ "state": { "enum": ["a", "b"] } })));
        job("0.1", &[], members.into())
    };
    let folder = checkout("short-report", MANIFEST, &version(1, "owner"), &version(2, "user"));
    let report = folder.run("drift 0.1.schema.json draft.json --root-type Job --format markdown", 1).stdout;
    assert!(report.starts_with("## Schema drift\n\n**Failed: this breaks") && report.len() < 6_000, "{report}");
    let (open, folded) = report.split_once("<details>").unwrap();
    assert_has(open, &["`job::Owner` has moved to `job::User`", "`job::owner::State` has moved to `job::user::State`"]);
    assert_has(folded, &["Annotations only", "and 390 more"]);
    assert!(!report.contains("is a new type"), "{report}");
}

#[test]
fn a_rename_is_seen_inside_a_new_union_and_a_crds_next_version() {
    let with = |key: &str| object(false, &[], json!({ key: { "type": "string" } }));
    let nullable = json!({ "anyOf": [with("user"), { "type": "null" }] });
    let crd = |version: &str, key: &str| {
        let schema = json!({ "type": "object", "properties": { "spec": { "type": "object", "properties": with(key)["properties"] } } });
        let versions =
            json!([{ "name": version, "served": true, "storage": true, "schema": { "openAPIV3Schema": schema } }]);
        let spec = json!({ "group": "example.com", "scope": "Cluster", "names": { "kind": "Job", "plural": "jobs" }, "versions": versions });
        json!({ "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec })
    };
    for (old, new, module) in [
        (job("0.1", &[], json!({ "by": with("owner") })), job("0.2", &[], json!({ "by": nullable })), "v0_2"),
        (crd("v1alpha1", "owner"), crd("v1", "user"), "v1"),
    ] {
        let folder = checkout("hidden-rename", &MANIFEST.replace("root-type = \"Job\"\n", ""), &old, &new);
        let notes = folder.run("drift --upstream --update --from draft.json", 0).stderr;
        assert_has(&notes, &[&format!("added job::{module} from"), "/properties/owner` as renamed to `user`"]);
        folder.run("drift --against HEAD", 0);
        folder.file("exactify.toml", folder.read("exactify.toml").replace("\nrenamed.", "\n# renamed."));
        assert_has(&folder.run("drift --against HEAD", 1).stdout, &["`owner` may have been renamed to `user`"]);
    }
}

#[test]
fn updates_in_a_row_keep_each_question_with_its_version_and_never_go_back() {
    let with = |version, keys: &[&str]| {
        job(version, keys, keys.iter().map(|&key| (key, json!({ "type": "string" }))).collect())
    };
    let folder = checkout("updates-in-a-row", &MANIFEST.replace('\n', "\r\n"), &with("0.1", &[]), &with("0.2", &["a"]));
    folder.run("drift --upstream --update --from draft.json", 0);
    folder
        .file("draft.json", with("0.3", &["a", "b"]).to_string())
        .run("drift --upstream --update --from draft.json", 0);
    let manifest = folder.read("exactify.toml");
    let places = ["job::v0_2", "filled.\"/properties/a", "job::v0_3", "filled.\"/properties/b"]
        .map(|part| manifest.find(part).unwrap());
    assert!(places.is_sorted() && manifest.matches('\n').count() == manifest.matches("\r\n").count(), "{manifest}");

    let refusal = folder.run("drift --upstream --update --from 0.1.schema.json", 2).stderr;
    assert_has(&refusal, &["the draft for job::v0_3 is still the one of job::v0_1"]);
    folder.file("draft.json", job("0.4", &[], json!({ "next": { "$ref": "0.3.schema.json" } })).to_string());
    assert_has(
        &folder.run("drift --upstream --update --from draft.json", 2).stderr,
        &["refers to itself by its file's name"],
    );
    assert_eq!(folder.read("exactify.toml"), manifest);
}
