//! Choosing a branch, listing faults and keeping order, in a program.

use crate::outside::Outside;

fn generate(configure: fn(exactify::Config) -> exactify::Config) -> String {
    let config = exactify::Config::new().schema_text("methods.json", include_str!("programs/methods.json"));
    configure(config.root_type("Root")).generate().unwrap().code().to_owned()
}

#[test]
fn the_program_runs() {
    let bare = generate(|config| config.builders(false));
    assert!(!bare.to_lowercase().contains("builder"), "{bare}");
    Outside::on_runtime("methods")
        .file("src/sorted.rs", generate(|config| config.ordered_maps(false)))
        .file("src/types.rs", generate(|config| config))
        .file("src/bare.rs", bare)
        .file("src/main.rs", include_str!("programs/methods.rs"))
        .run();
}
