//! For each test, the types of its corpus and a function that calls the test's own with each type and its documents.

use std::fs;
use std::path::{Path, PathBuf};

use exactify::{Config, Formats};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=EXACTIFY_SCHEMAS");
    let folder = PathBuf::from(std::env::var_os("EXACTIFY_SCHEMAS").ok_or("set EXACTIFY_SCHEMAS: see README.md")?);
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    fs::write(out.join("mcp.rs"), mcp(&folder.join("mcp"))?)?;
    fs::write(out.join("configs.rs"), configs(&folder.join("cases/configs.json"))?)?;
    fs::write(out.join("exchanges.rs"), exchanges(&folder.join("traffic"))?)?;
    Ok(())
}

fn read(file: &Path) -> Result<Value> {
    println!("cargo::rerun-if-changed={}", file.display());
    Ok(serde_json::from_slice(&fs::read(file)?)?)
}

fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn mcp(folder: &Path) -> Result<String> {
    let (schema, examples) = (read(&folder.join("schema.json"))?, read(&folder.join("examples.json"))?);
    // With their names fixed, the calls need not know how types are named.
    let mut config = Config::new().schema_text("mcp.json", schema.to_string());
    let mut calls = String::new();
    for (name, definition) in members(&schema["$defs"]) {
        let branches = elements(&definition["anyOf"]).filter_map(|branch| branch["$ref"].as_str()?.rsplit('/').next());
        let branches: Vec<&str> = branches.collect();
        if !branches.is_empty() || examples.get(name).is_some() {
            config = config.rename_type(format!("/$defs/{name}"), name);
        }
        for example in elements(&examples[name]).map(Value::to_string) {
            calls += &format!("definition::<{name}>(tally, {example:?});\n");
        }
        for branch in branches {
            for example in elements(&examples[branch]).map(Value::to_string) {
                calls += &format!("variant::<{name}, {branch}>(tally, {example:?});\n");
            }
        }
    }
    let types = config.builders(false).generate()?;
    let run = format!("pub fn run(tally: &mut crate::Tally) {{\nuse crate::{{definition, variant}};\n{calls}}}");
    Ok(format!("mod types {{\n{}\n{run}\n}}\n", types.code()))
}

fn configs(file: &Path) -> Result<String> {
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, group) in elements(&read(file)?).enumerate() {
        let config = Config::new().schema_text("schema.json", group["schema"].to_string()).root_type("Root");
        let types = config.formats(Formats::Annotate).builders(false).generate()?;
        modules += &format!("mod schema_{index} {{\n{}}}\n", types.code());
        // Here serde_json keeps the order of members, which it does not in the test.
        let texts = elements(&group["tests"]).map(|test| [format!("{}", test["data"]), format!("{:#}", test["data"])]);
        calls += &format!("check::<schema_{index}::Root>(tally, &{:?});\n", texts.collect::<Vec<_>>());
    }
    Ok(format!("{modules}fn run(tally: &mut Tally) {{\n{calls}}}\n"))
}

fn exchanges(folder: &Path) -> Result<String> {
    let config = Config::new().operations(true).tolerant(true).builders(false);
    let github = config.clone().schema(folder.join("github/openapi.json")).generate()?;
    let openai = config.schema(folder.join("openai/openapi.yaml")).lenient(true).only("createResponse").generate()?;
    let mut arms = String::new();
    for (_, item) in members(&read(&folder.join("github/openapi.json"))?["paths"]) {
        for id in members(item).filter_map(|(_, operation)| operation["operationId"].as_str()) {
            let name: String = id.split(['/', '-']).map(|word| word[..1].to_uppercase() + &word[1..]).collect();
            arms += &format!("{id:?} => replay::<github::operations::{name}>(exchange),\n");
        }
    }
    let run = format!("fn run(id: &str, exchange: &Value) -> bool {{ match id {{ {arms} _ => panic!(\"{{id}}\") }} }}");
    Ok(format!("mod github {{\n{}}}\nmod openai {{\n{}}}\n{run}\n", github.code(), openai.code()))
}
