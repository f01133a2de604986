//! The peers, and a stopwatch that compares them fairly.

pub mod plain;
mod race;
pub mod typify_alone;

pub use self::race::race;

/// typify's types, with whatever checks it makes.
#[allow(clippy::all, missing_docs, unused)]
pub mod typified {
    macro_rules! modules {
        ($($name:ident $file:literal),*) => {$(
            pub mod $name {
                include!(concat!(env!("OUT_DIR"), $file));
            }
        )*};
    }
    modules!(govp "/govp.rs", openreceipt "/openreceipt.rs", haltere "/haltere.rs", trust_graduation "/trust-graduation.rs");
}

/// The most memory that this process has held so far. Linux only; elsewhere zero.
pub fn peak_memory_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}
