//! The `exactify` command.

fn main() -> std::process::ExitCode {
    exactify::cli::run(std::env::args_os(), "exactify generate")
}
