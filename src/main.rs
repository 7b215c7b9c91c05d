//! The `faildna` command: its three front ends, over the library's operations.

mod cli;
mod mcp;
mod serve;

fn main() -> std::process::ExitCode {
    faildna::ingest::run_as_converter().unwrap_or_else(cli::main)
}
