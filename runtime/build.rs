//! Tells the generator's build script where this crate is. `exactify verify` carries a copy of it.

fn main() {
    // With no `rerun-if-changed` it runs again for each new revision, which Cargo checks out into another folder.
    println!("cargo::metadata=folder={}", env!("CARGO_MANIFEST_DIR"));
}
