//! Generates typify's own types for the four schemas that it can handle.

#[path = "src/typify_alone.rs"]
mod typify_alone;

fn main() {
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    for (format, version) in [("govp", "0.1"), ("openreceipt", "1"), ("haltere", "0.1"), ("trust-graduation", "0.1")] {
        let path = format!("../schemas/{format}/{version}.schema.json");
        println!("cargo::rerun-if-changed={path}");
        let mut schema: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        schema["title"] = "Root".into();
        std::fs::write(out.join(format!("{format}.rs")), typify_alone::generate(&schema.to_string())).unwrap();
    }
}
