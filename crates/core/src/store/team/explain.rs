//! PostgreSQL's errors, with the statement that mends each.

use sqlx::postgres::PgConnectOptions;

use crate::{domain::scrub, error::Error};

pub(super) fn database(options: &PgConnectOptions) -> &str {
    options.get_database().unwrap_or(options.get_username())
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn code(error: &sqlx::Error) -> String {
    error.as_database_error().and_then(|error| error.code()).unwrap_or_default().into_owned()
}

/// The server is well, and would not do this: no privilege, a standby, a full disk, a lock.
pub(super) fn is_refusal(error: &sqlx::Error) -> bool {
    matches!(code(error).as_str(), "42501" | "25006" | "53100" | "55P03")
}

pub(super) fn error(error: sqlx::Error, options: &PgConnectOptions) -> Error {
    in_words(&error, options).caused_by(error)
}

fn in_words(error: &sqlx::Error, options: &PgConnectOptions) -> Error {
    let said = match error {
        sqlx::Error::Database(error) => error.message().to_owned(),
        sqlx::Error::Io(error) => error.to_string(),
        sqlx::Error::Protocol(message) => message.clone(),
        sqlx::Error::Decode(error) => error.to_string(),
        other => other.to_string(),
    };
    let (user, database) = (quoted(options.get_username()), quoted(database(options)));
    let hint = match code(error).as_str() {
        "42P01" | "3F000" => {
            return Error::new("it has no faildna schema yet").hint("run `faildna init`");
        }
        "42501" if said.contains("extension") => {
            format!("as a superuser, in database {database}, run: CREATE EXTENSION vector;")
        }
        "0A000" | "58P01" if said.contains("extension") => {
            format!(
                "install pgvector on the server, then in database {database} run: CREATE EXTENSION vector;"
            )
        }
        "42704" if said.contains("vec") => {
            "pgvector 0.7 or later has to be on the search path; on a managed server, upgrade its \
             engine if it offers none; then run: ALTER EXTENSION vector UPDATE;"
                .to_owned()
        }
        "42501" if said.contains("for database") => {
            format!("as its owner, run: GRANT CONNECT, CREATE ON DATABASE {database} TO {user};")
        }
        "42501" => format!(
            "as the owner, run: GRANT USAGE ON SCHEMA faildna TO {user}; \
             GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA faildna TO {user};"
        ),
        "3D000" => format!(
            "as an administrator (on RDS, after GRANT {user} TO CURRENT_USER;) \
             run: CREATE DATABASE {database} OWNER {user};"
        ),
        "28000" if said.contains("pg_hba") => {
            "check sslmode in the URL, and that the server admits this host and user".to_owned()
        }
        "28P01" | "28000" => "check the user and password in the URL".to_owned(),
        _ if matches!(error, sqlx::Error::Decode(_)) => {
            "restore that row of faildna.entries from a backup, or delete it".to_owned()
        }
        _ if matches!(error, sqlx::Error::TypeNotFound { .. }) => {
            format!(
                "put pgvector's schema on the search path: ALTER ROLE {user} SET search_path = SCHEMA, public;"
            )
        }
        _ if said.contains("certificate") || matches!(error, sqlx::Error::Tls(_)) => {
            "check sslmode, the host name, and ca_file under [database]".to_owned()
        }
        _ => "check the server and the URL; `faildna doctor` tests both".to_owned(),
    };
    Error::new(scrub::text(&said)).hint(hint)
}
