//! Generates the Gateway API's HTTPRoute with its CEL rules and without, and lists its valid manifests.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let groups: Vec<Value> = serde_json::from_slice(&fs::read("../../../shared/cases/gateway.json")?)?;
    let group = groups.iter().find(|it| it["schema"]["spec"]["names"]["kind"] == "HTTPRoute").ok_or("no HTTPRoute")?;
    let config = exactify::Config::new().schema_text("httproutes.json", group["schema"].to_string()).root_type("Route");
    config.clone().out_file("with_rules.rs").compile()?;
    config.cel(false).out_file("without_rules.rs").compile()?;

    let valid = group["tests"].as_array().into_iter().flatten().filter(|test| test["valid"] == true);
    let lines: String = valid.map(|test| format!("{}\n", test["data"])).collect();
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("manifests.jsonl"), lines)?)
}
