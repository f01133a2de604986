//! Choosing a branch, listing faults and keeping order, in a program that has the types of both editions.

use crate::assert_has;
use crate::outside::Outside;

fn generate(configure: fn(exactify::Config) -> exactify::Config) -> String {
    let config = exactify::Config::new().schema_text("methods.json", include_str!("programs/methods.json"));
    configure(config.root_type("Root")).generate().unwrap().code().to_owned()
}

#[test]
fn the_program_runs() {
    let bare = generate(|config| config.edition(2).builders(false));
    assert!(!bare.to_lowercase().contains("builder"), "{bare}");
    Outside::on_runtime("methods")
        .file("src/first.rs", generate(|config| config))
        .file("src/second.rs", generate(|config| config.edition(2)))
        .file("src/bare.rs", bare)
        .file("src/main.rs", include_str!("programs/methods.rs"))
        .run();
}

#[test]
fn the_format_byte_has_a_marker_only_under_primitive_numbers() {
    assert_has(
        &generate(|config| config.primitive_numbers(true)),
        &["pub icon: Option<rt::Formatted<rt::format::Byte>>"],
    );
    assert_has(&generate(|config| config), &["pub icon: Option<String>"]);
}
