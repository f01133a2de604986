use std::path::PathBuf;

use exactify::Config;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-env-changed=EXACTIFY_SCHEMAS");
    let folder = PathBuf::from(std::env::var_os("EXACTIFY_SCHEMAS").ok_or("set EXACTIFY_SCHEMAS: see README.md")?);
    let store = folder.join("schemastore/multi-file");
    let config = Config::new();

    config.clone().schema(folder.join("mcp/schema.json")).out_file("mcp.rs").compile()?;
    config.clone().schema(folder.join("schemastore/large/tsconfig.json")).root_type("Tsconfig").compile()?;
    config
        .schema(store.join("package.json"))
        .root_type("Package")
        .map_url("https://json.schemastore.org/", &store)
        .map_url("https://www.schemastore.org/", &store)
        .compile()?;
    Ok(())
}
