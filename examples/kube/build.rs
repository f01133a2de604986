fn main() -> Result<(), exactify::Error> {
    let config = exactify::Config::new().schema("websites.yaml").kube(true);
    config.compile()?;
    // The tests use the other options too.
    config.clone().tolerant(true).out_file("tolerant.rs").compile()?;
    config.core_types(true).out_file("core_types.rs").compile()
}
