//! The manual's set-up, run by an administrator who is no superuser, as on RDS.

use std::{fs, process::Command};

use super::{Team, history};
use crate::{
    need,
    support::{postgres, tools},
};

/// RDS lets its administrator add pgvector. A copy of the extension that is marked as trusted does
/// the same, from PostgreSQL 18 on.
fn with_an_administrator() -> Result<postgres::Server, String> {
    let (server, bin) = (postgres::Server::start(&[])?, postgres::bin()?);
    let shared = tools::run(Command::new(bin.join("pg_config")).arg("--sharedir"))?;
    let copy = server.dir.join("extension");
    fs::create_dir(&copy).unwrap();
    for file in fs::read_dir(format!("{}/extension", shared.trim())).unwrap().flatten() {
        let name = file.file_name().into_string().unwrap();
        if name.starts_with("vector") {
            let trusted = if name.ends_with(".control") { "\ntrusted = true\n" } else { "" };
            fs::write(copy.join(name), fs::read_to_string(file.path()).unwrap() + trusted).unwrap();
        }
    }
    let statements = format!(
        "CREATE ROLE master LOGIN CREATEDB CREATEROLE;
         ALTER ROLE master SET extension_control_path = '{}'",
        server.dir.display()
    );
    postgres::sql(&server.url(), &statements).map(|_| server)
}

#[test]
fn the_documented_set_up_needs_no_superuser() {
    let server = need!(with_an_administrator());
    let url = |user: &str, database: &str| {
        format!("postgres://{user}@127.0.0.1:{}/{database}", server.port)
    };
    let run = |statements: &str| {
        let script = server.dir.join("set-up.sql");
        fs::write(&script, statements).unwrap();
        let mut psql = Command::new(postgres::bin().unwrap().join("psql"));
        tools::run(
            psql.args(["-Xv", "ON_ERROR_STOP=1", &url("master", "postgres"), "-f"]).arg(script),
        )
    };
    let refusal = run("CREATE ROLE other; CREATE DATABASE other OWNER other;").unwrap_err();
    assert!(refusal.contains("must be"), "this administrator is no model of RDS's: {refusal}");

    let (_, rest) = include_str!("../../docs/team.md").split_once("```sql\n").unwrap();
    run(rest.split_once("```").unwrap().0).unwrap();
    let team = Team::at(url("faildna", "faildna"));
    let member = team.member();
    member.run(&["init"]).exits(0);
    member.ingest(&[history()]);
    team.member().on_outage("check", &["--action", "restart_service"]).exits(3);
}
