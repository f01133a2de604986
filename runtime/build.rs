//! Tells the generator's build script where this crate is. `exactify verify` carries a copy of it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=folder={}", env!("CARGO_MANIFEST_DIR"));
}
