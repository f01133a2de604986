//! Generates each schema, and lists it with its documents. The corpora are in `../../../shared`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use exactify::{Config, Formats};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CASES: &str = "../../../shared/cases";

/// The module of plain structs, the schema, and the file of documents.
const FORMATS: [(&str, &str, &str); 5] = [
    ("govp", "govp/0.1", "govp-agent-claims"),
    ("openreceipt", "openreceipt/1", "openreceipt"),
    ("haltere", "haltere/0.1", "haltere-receipt"),
    ("trust_graduation", "trust-graduation/0.1", "trust-evidence-row"),
    ("sap", "sap/2026-10-21", "sap-envelope"),
];

/// Short configuration files that are rich in free-form members and in unions, with their schemas. Model-written.
const SMALL: [&str; 3] = ["transpiler", "test_runner", "stack"];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=expression.schema.json");
    println!("cargo::rerun-if-changed=small");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut modules, mut formats, mut configs) = (String::new(), String::new(), String::new());
    for (name, schema, documents) in FORMATS {
        modules += &generate(&out, name, Config::new().schema(format!("../../schemas/{schema}.schema.json")))?;
        let lines = fs::read_to_string(format!("{CASES}/five/{documents}.jsonl"))?;
        let tests: Vec<Value> = lines.lines().map(str::parse).collect::<std::result::Result<_, _>>()?;
        write!(formats, "{name} {:?},", valid(&tests))?;
    }
    let groups: Vec<Value> = serde_json::from_slice(&fs::read(format!("{CASES}/configs.json"))?)?;
    for group in groups {
        let name = group["description"].as_str().ok_or("a group has no description")?.replace('-', "_");
        let config = Config::new().schema_text(format!("{name}.json"), group["schema"].to_string());
        modules += &generate(&out, &name, config.formats(Formats::Annotate))?;
        write!(configs, "{name} {:?},", valid(group["tests"].as_array().ok_or("a group has no tests")?))?;
    }
    let mut small = String::new();
    for name in SMALL {
        modules += &generate(&out, name, Config::new().schema(format!("small/{name}.schema.json")))?;
        write!(small, "{name} {:?},", fs::read_to_string(format!("small/{name}.jsonl"))?)?;
    }
    modules += &generate(&out, "expression", Config::new().schema("expression.schema.json"))?;
    let lists = format!("formats! {{ {formats} }}\nconfigs! {{ configs; {configs} }}\nconfigs! {{ small; {small} }}\n");
    Ok(fs::write(out.join("corpora.rs"), modules + &lists)?)
}

/// A module `name` whose root type is `Root`, with the same in its module `tolerant`.
fn generate(out: &Path, name: &str, config: Config) -> Result<String> {
    let [exact, tolerant] = ["exact", "tolerant"].map(|kind| out.join(format!("{name}-{kind}.rs")));
    let config = config.root_type("Root").builders(false);
    fs::write(&exact, config.generate()?.code())?;
    fs::write(&tolerant, config.tolerant(true).generate()?.code())?;
    Ok(format!(
        "#[allow(unused)]\nmod {name} {{ include!({exact:?}); pub mod tolerant {{ include!({tolerant:?}); }} }}\n"
    ))
}

/// The valid documents, one on each line.
fn valid(tests: &[Value]) -> String {
    tests.iter().filter(|test| test["valid"] == true).map(|test| format!("{}\n", test["data"])).collect()
}
