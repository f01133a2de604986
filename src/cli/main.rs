//! The `agent-evidence` command.

fn main() -> std::process::ExitCode {
    agent_evidence::cli::run(std::env::args_os())
}
