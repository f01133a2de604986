//! The types that `build.rs` generates for the programs in `bin/`.

pub mod mcp {
    include!(concat!(env!("OUT_DIR"), "/mcp.rs"));
}

pub mod package {
    include!(concat!(env!("OUT_DIR"), "/package.rs"));
}

pub mod tsconfig {
    include!(concat!(env!("OUT_DIR"), "/tsconfig.rs"));
}
