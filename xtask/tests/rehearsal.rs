//! Each of the five formats gets a next draft, on a copy of the checkout, as its maintainer would take them in.

pub mod copy;

use std::collections::HashMap;
use std::fs;
use std::process::Command;

use copy::outside::{Outside, checkout, text, write};
use copy::{Copy, server};
use serde_json::{Value, json};

const SCHEMAS: [&str; 5] = ["govp/0.1", "openreceipt/1", "haltere/0.1", "trust-graduation/0.1", "sap/2026-10-21"];

fn push(list: &mut Value, item: &str) {
    list.as_array_mut().unwrap().push(json!(item));
}

fn rename(object: &mut Value, from: &str, to: &str) {
    let members = object.as_object_mut().unwrap();
    let value = members.remove(from).unwrap();
    members.insert(to.to_owned(), value);
}

fn next_draft(name: &str, old: &str) -> String {
    let restated = old
        .replace("0.1.0-draft.1", "0.2.0-draft.1")
        .replace("openreceipt.v1", "openreceipt.v2")
        .replace("2026-10-21", "2027-02-01");
    let mut schema: Value = restated.trim_start_matches('\u{feff}').parse().unwrap();
    match name {
        "govp/0.1" => {
            schema["$defs"]["actor"]["properties"]["id"]["maxLength"] = json!(8);
            push(&mut schema["$defs"]["authorization"]["required"], "use_limit");
        }
        "openreceipt/1" => {
            push(&mut schema["properties"]["decision"]["enum"], "ESCALATE");
            schema["properties"]["reader"]["properties"]["team"] = json!({ "type": "string" });
        }
        "haltere/0.1" => {
            schema["version"] = json!("0.2");
            rename(&mut schema["properties"]["actor"]["properties"], "on_behalf_of", "principal");
            schema["properties"]["tenant"] = json!({ "type": "string" });
            push(&mut schema["required"], "tenant");
            push(&mut schema["properties"]["checks"]["items"]["properties"]["result"]["enum"], "skipped");
        }
        "trust-graduation/0.1" => {
            schema["$id"] = json!(schema["$id"].as_str().unwrap().replace("0.1", "0.2"));
            push(&mut schema["properties"]["source_type"]["enum"], "sensor");
            rename(&mut schema["properties"], "provenance_weight", "source_weight");
        }
        _ => {
            schema["$defs"]["offer"]["properties"]["region"] = json!({ "type": "string" });
            push(&mut schema["$defs"]["offer"]["required"], "region");
            rename(&mut schema["$defs"]["offer"]["properties"], "human_review_available", "reviewable");
            schema["$defs"]["offer"]["required"][2] = json!("reviewable");
        }
    }
    format!("{schema:#}")
}

fn git(copy: &Copy, arguments: &str) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let output = Command::new("git").args(identity).args(arguments.split(' ')).current_dir(&copy.0).output().unwrap();
    assert!(output.status.success(), "{}", text(&output));
}

/// The crate with all its features, behind a program that is its command, or else `rehearsal/program.rs`.
struct Built(Outside);

impl Built {
    fn new(copy: &Copy) -> Self {
        let user = Outside::new("five-drafts", "agent-evidence", &copy.0);
        let features = r#", features = ["cli", "schemars", "chrono", "jiff", "uuid"] }"#;
        let manifest = fs::read_to_string(user.folder.join("Cargo.toml")).unwrap().replace(" }", features);
        user.file("Cargo.toml", manifest).file("src/bin/command.rs", copy.read("src/cli/main.rs"));
        Self(user)
    }

    /// What the command prints, whatever its exit status.
    fn run(&self, arguments: &str) -> String {
        let arguments: Vec<&str> = ["run", "--bin", "command", "--"].into_iter().chain(arguments.split(' ')).collect();
        self.0.cargo(&arguments).unwrap_or_else(|output| output)
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// The example log, and its records with a fault in them.
fn old_log() -> String {
    let good = fs::read_to_string(checkout().join("examples/logs/mixed.jsonl")).unwrap();
    let mut log = good.clone();
    for (from, to) in [
        ("\"gateway\"", "7"),
        ("\"fail\"", "\"failed\""),
        ("2026-03-04", "2026-02-30"),
        ("\"role\"", "\"part\""),
        ("remote", "far"),
    ] {
        log.extend(good.lines().filter(|line| line.contains(from)).map(|line| line.replace(from, to) + "\n"));
    }
    log
}

/// The example log, with its SAP decision, its OpenReceipt, its Haltere receipt and a row in the next versions too.
fn mixed_log() -> String {
    let old = fs::read_to_string(checkout().join("examples/logs/mixed.jsonl")).unwrap();
    let lines: Vec<&str> = old.lines().collect();
    let decision = lines[1].replace("2026-10-21-draft", "2027-02-01-draft").replace("decision-1", "decision-2");
    let receipt = lines[3].replace("openreceipt.v1", "openreceipt.v2").replace("DENY", "ESCALATE");
    let refusal = lines[4]
        .replacen('{', r#"{"tenant":"a","#, 1)
        .replace(r#""checks":["#, r#""checks":[{"name":"n","policy":"p","result":"skipped"},"#);
    let row =
        r#"{"action_class":"read.context","label":"sent","date":"2026-03-04","object_id":"o","source_type":"sensor"}"#;
    // The first version accepts these two as well, and does not know their weight.
    let renamed = row.replace(r#""sensor""#, r#""model_inferred","source_weight":1"#);
    let both = renamed.replacen('{', r#"{"provenance_weight":0.1,"#, 1);
    format!("{old}{decision}\n{receipt}\n{refusal}\n{row}\n{renamed}\n{both}\n")
}

#[test]
fn the_crate_lives_through_a_next_draft_of_every_format() {
    let copy = Copy::new("five-drafts", |text| text);
    let old = |name: &str| copy.read(&format!("schemas/{name}.schema.json"));
    let drafts: HashMap<String, String> = SCHEMAS.map(|name| (format!("/{name}"), next_draft(name, &old(name)))).into();
    let address = server::serve(move |path| server::ok(drafts[path].clone()));
    for name in SCHEMAS {
        let path = format!("path = \"schemas/{name}.schema.json\"\n");
        copy.edit("exactify.toml", &path, &format!("{path}upstream = \"{address}/{name}\"\n"));
    }
    copy.xtask(&["codegen"], 0);
    for step in ["init --quiet", "add .", "commit --quiet --message=before"] {
        git(&copy, step);
    }
    let built = Built::new(&copy);
    built
        .0
        .file("old.jsonl", old_log())
        .file("mixed.jsonl", mixed_log())
        .file("seed", "BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=");
    let before = ["check old.jsonl", "trust old.jsonl"].map(|arguments| built.run(arguments));
    assert_has(&before[0], &["sap.local_only", "haltere.effect", "log.schema"]);

    // The weekly job fails, and the update is taken in.
    copy.xtask(&["drift", "--upstream"], 1);
    let notes = copy.xtask(&["drift", "--upstream", "--update"], 0);
    let modules = ["govp::v0_2", "openreceipt::v2", "haltere::v0_2", "trust_graduation::v0_2", "sap::v2027_02_01"];
    assert_has(&notes, &modules.map(|module| format!("added {module} from")).each_ref().map(String::as_str));

    // A rule needs the member that SAP has renamed, and says so until its field has its name back.
    assert_has(&built.run("check old.jsonl"), &["no field `human_review_available`", "audit/sap/envelope.rs"]);
    let field = "rename-field.\"/$defs/offer/properties/reviewable\" = \"human_review_available\"";
    copy.edit(
        "exactify.toml",
        "# filled.\"/$defs/offer/properties/region\" =",
        &format!("filled.\"/$defs/offer/properties/region\" = \"unknown\"\n{field}"),
    );
    copy.edit("exactify.toml", "# filled.\"/properties/tenant\" =", "filled.\"/properties/tenant\" = \"default\"");
    let renamed = "renamed.\"/properties/provenance_weight\"";
    copy.edit(
        "exactify.toml",
        renamed,
        &format!("rename-field.\"/properties/source_weight\" = \"provenance_weight\"\n{renamed}"),
    );
    copy.xtask(&["codegen"], 0);

    let report = copy.xtask(&["drift", "--against", "HEAD", "--format", "json"], 0);
    let report: Value = report.parse().unwrap();
    let traits =
        report["schemas"].as_array().unwrap()[5..].iter().map(|it| it["conversion"]["trait"].as_str().unwrap());
    assert_eq!(traits.collect::<Vec<_>>(), ["TryFrom", "From", "TryFrom", "TryFrom", "From"], "{report:#}");

    assert_eq!(["check old.jsonl", "trust old.jsonl"].map(|arguments| built.run(arguments)), before);
    assert_has(
        &built.run("check mixed.jsonl"),
        &[
            "mixed.jsonl:8: error[sap.local_only]",
            "mixed.jsonl:9: error[openreceipt.signature]",
            "mixed.jsonl:10: error[haltere.effect]",
            "mixed.jsonl:10: error[haltere.duplicate_id]",
            "mixed.jsonl:11: error[log.unknown_value]: /source_type",
            "mixed.jsonl:12: error[trust_graduation.upgraded]",
            "mixed.jsonl:13: error[log.format]: /provenance_weight: the record mixes two versions",
            "13 records (1 govp, 2 openreceipt, 2 haltere, 5 trust_graduation, 3 sap)",
        ],
    );
    assert_has(&built.run("trust mixed.jsonl"), &["2 rows could not be understood", "leaves out 1 record"]);

    let output = built.run("sign --seed seed mixed.jsonl");
    let signed: String = output.lines().filter(|line| line.starts_with('{')).map(|line| format!("{line}\n")).collect();
    assert_has(&output, &["signed 2 receipts", "passed 11 other records through"]);
    built.0.file("key", output.trim_end().rsplit(' ').next().unwrap()).file("signed.jsonl", &signed);
    assert_has(&built.run("check --key key signed.jsonl"), &["signatures: 2 verified"]);
    write(
        &built.0.folder.join("tampered.jsonl"),
        signed.replace("\"DENY\"", "\"ALLOW\"").replace("\"ESCALATE\"", "\"DENY\""),
    );
    let findings = built.run("check --key key tampered.jsonl");
    assert_has(
        &findings,
        &["tampered.jsonl:4: error[openreceipt.signature]", "tampered.jsonl:9: error[openreceipt.signature]"],
    );

    built.0.file("src/bin/program.rs", include_str!("rehearsal/program.rs"));
    assert_eq!(built.0.cargo(&["run", "--bin", "program"]), Ok(String::new()));
}
