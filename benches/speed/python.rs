//! The Python scripts that faildna is compared with.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    Result,
    support::{Sandbox, tools},
};

const PACKAGES: [&str; 4] = ["chromadb", "onnxruntime", "psycopg[binary]", "tokenizers>=1,<2"];

/// `FAILDNA_BENCH_PYTHON` may name an interpreter that has the packages already.
pub fn script(host: &Sandbox, name: &str) -> Result<Command> {
    let interpreter = match std::env::var_os("FAILDNA_BENCH_PYTHON") {
        Some(path) => PathBuf::from(path),
        None => tools::python("rivals", &PACKAGES)?,
    };
    let mut command = host.program(interpreter);
    // -B keeps the source tree clean. The packages' own compiled files are still used.
    command.arg("-B").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed").join(name));
    Ok(command)
}
