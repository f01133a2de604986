//! Stops the build if a schema or `exactify.toml` has changed since `generated/` was written.

use std::fs;

/// Each line after the first is a hash and a path.
const INPUTS: &str = "generated/inputs.txt";

/// 64-bit FNV-1a, without the carriage returns that a checkout on Windows adds.
fn fingerprint(bytes: &[u8]) -> String {
    let kept = bytes.iter().filter(|&&byte| byte != b'\r');
    let hash =
        kept.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

fn main() {
    println!("cargo::rerun-if-changed={INPUTS}");
    let Ok(inputs) = fs::read_to_string(INPUTS) else {
        return println!("cargo::error={INPUTS} is missing: run `cargo xtask codegen`");
    };
    for (hash, path) in inputs.lines().skip(1).filter_map(|line| line.split_once(' ')) {
        println!("cargo::rerun-if-changed={path}");
        if !fs::read(path).is_ok_and(|bytes| fingerprint(&bytes) == hash) {
            println!("cargo::error=generated/ is stale, since {path} has changed: run `cargo xtask codegen`");
        }
    }
}
