//! The upkeep of a checkout, on copies of this one: stale code, and new versions beside old ones.

pub mod copy;

use std::fs;

use copy::outside::{Outside, checkout, write};
use copy::{Copy, server};

#[test]
fn the_checked_in_code_is_current() {
    let copy = Copy::new("current", |text| text);
    copy.xtask(&["codegen", "--check"], 0);
    assert!(copy.xtask(&["codegen"], 0).contains("is current"));
}

#[test]
fn check_shows_each_kind_of_difference_and_writes_nothing() {
    let copy = Copy::new("differences", |text| text);
    copy.edit("schemas/openreceipt/1.schema.json", "\"maxLength\":  64", "\"maxLength\":  65");
    copy.edit("generated/govp/v0_1.rs", "pub struct Actor ", "pub struct Player ");
    fs::rename(copy.0.join("generated/sap/v2026_10_21.rs"), copy.0.join("generated/sap/old.rs")).unwrap();

    let report = copy.xtask(&["codegen", "--check"], 1).replace('\\', "/");
    for expected in [
        "+    pub nonce: Option<rt::Text<0, 65>>,",
        "-pub struct Player {",
        "v2026_10_21.rs is missing",
        "old.rs is orphaned",
        "cargo xtask codegen",
    ] {
        assert!(report.contains(expected), "no `{expected}` in {report}");
    }
    assert!(
        copy.read("generated/govp/v0_1.rs").contains("Player") && !copy.0.join("generated/sap/v2026_10_21.rs").exists()
    );

    let report = copy.xtask(&["codegen"], 0);
    assert_eq!((report.matches("wrote ").count(), report.matches("removed ").count()), (4, 1), "{report}");
    copy.xtask(&["codegen", "--check"], 0);
}

#[test]
fn a_crlf_checkout_builds_until_a_schema_is_edited() {
    let copy = Copy::new("crlf", |text| text.replace('\n', "\r\n"));
    let user = Outside::new("crlf", "agent-evidence", &copy.0);
    user.file("src/lib.rs", "").cargo(&["check"]).unwrap();
    copy.xtask(&["codegen", "--check"], 0);

    copy.edit("schemas/haltere/0.1.schema.json", "\"minItems\": 1", "\"minItems\": 2");
    let refusal = user.cargo(&["check"]).unwrap_err();
    assert!(refusal.contains("schemas/haltere/0.1.schema.json has changed: run `cargo xtask codegen`"), "{refusal}");
    copy.xtask(&["codegen"], 0);
    user.cargo(&["check"]).unwrap();
}

/// Written for today's modules, with exhaustive matches on their enums.
const PROGRAM: &str = r#"
use agent_evidence::{govp, haltere, Evidence};

fn main() {
    let claims = govp::v0_1::AgentClaims::from_json(include_str!("claims.json")).unwrap();
    match claims.action.impact {
        govp::v0_1::Impact::Low | govp::v0_1::Impact::Moderate | govp::v0_1::Impact::Critical => panic!(),
        govp::v0_1::Impact::High => {}
    }
    let receipt = haltere::v0_1::Receipt::from_json(include_str!("receipt.json")).unwrap();
    match receipt.checks[0].result {
        haltere::v0_1::CheckResult::Pass => panic!(),
        haltere::v0_1::CheckResult::Fail => {}
    }
    for json in [include_str!("claims.json"), &include_str!("claims.json").replace("0.1.0-draft.1", "0.2.0"), include_str!("receipt.json")] {
        println!("{}", Evidence::from_json(json).map_or("none", |evidence| evidence.format().module()));
    }
}
"#;

#[test]
fn a_program_for_todays_modules_survives_a_new_version_and_a_revision() {
    let copy = Copy::new("rehearsal", |text| text);
    let user = Outside::new("rehearsal", "agent-evidence", &copy.0);
    let fixture = |name: &str| fs::read(checkout().join("tests/fixtures").join(name)).unwrap();
    user.file("src/main.rs", PROGRAM)
        .file("src/claims.json", fixture("govp/execution.json"))
        .file("src/receipt.json", fixture("haltere/refused.json"));
    assert_eq!(user.cargo(&["run"]).unwrap(), "govp::v0_1\nnone\nhaltere::v0_1\n");

    // Haltere's publisher changes the draft in place. Every other schema is frozen, so only the stand-in is asked.
    let revised = copy.read("schemas/haltere/0.1.schema.json").replacen("\"fail\"", "\"fail\", \"skipped\"", 1);
    let address = server::serve(move |_| server::ok(revised.clone()));
    let frozen = copy
        .read("exactify.toml")
        .replace("[[schema]]\n", &format!("[[schema]]\nfrozen = true\nupstream = {address:?}\n"));
    write(&copy.0.join("exactify.toml"), frozen);
    copy.edit(
        "exactify.toml",
        &format!("frozen = true\nupstream = {address:?}\npath = \"schemas/haltere"),
        &format!("upstream = {address:?}\npath = \"schemas/haltere"),
    );
    assert!(copy.xtask(&["drift", "--upstream", "--update"], 0).contains("added haltere::v0_1_r2"));

    // GOVP gets a second version at a new address, which is added by hand.
    let second = copy.read("schemas/govp/0.1.schema.json").replace("0.1.0-draft.1", "0.2.0").replacen(
        "\"critical\"",
        "\"critical\", \"unknown\"",
        1,
    );
    write(&copy.0.join("schemas/govp/0.2.schema.json"), second);
    let entry = "\n[[schema]]\npath = \"schemas/govp/0.2.schema.json\"\nmodule = \"govp::v0_2\"\nfeature = \"govp\"\nroot-type = \"AgentClaims\"\n";
    write(&copy.0.join("exactify.toml"), copy.read("exactify.toml") + entry);
    copy.xtask(&["codegen"], 0);

    for module in ["generated/govp/v0_1.rs", "generated/haltere/v0_1.rs", "schemas/haltere/0.1.schema.json"] {
        assert_eq!(copy.read(module), fs::read_to_string(checkout().join(module)).unwrap());
    }
    assert_eq!(user.cargo(&["run"]).unwrap(), "govp::v0_1\ngovp::v0_2\nhaltere::v0_1\n");
}
