//! The team's PostgreSQL database.
//!
//! Every statement runs unnamed inside a transaction, and nothing is kept in the session, so a
//! pooler in transaction mode works. Every step has a time limit, because packets may vanish.

pub(super) mod cards;
mod explain;
pub(super) mod index;
pub(super) mod lease;
pub(super) mod log;
pub(super) mod schema;
pub(super) mod search;
pub(super) mod vectors;
pub(super) mod words;

use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use secrecy::ExposeSecret;
use sqlx::{
    ConnectOptions, Connection, PgConnection, Postgres, Transaction,
    postgres::{PgConnectOptions, PgSslMode},
};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::{
    config::Database,
    domain::{short_digest, time},
    error::{Error, Result},
};

/// For a step of an import or a sync, once the server has been seen to answer.
const BULK_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Team {
    options: PgConnectOptions,
    ca_file: Option<PathBuf>,
    limit: Duration,
    idle: Mutex<Vec<(PgConnection, Instant)>>,
    seats: Semaphore,
}

/// A connection. It goes back to its team only by [`Team::release`], so one that failed or was
/// abandoned half-way is never used again.
pub(super) struct Session<'a> {
    pub db: PgConnection,
    pub watch: Watch<'a>,
    _seat: SemaphorePermit<'a>,
}

/// Bounds one step, and explains its failure.
#[derive(Clone, Copy)]
pub(super) struct Watch<'a> {
    options: &'a PgConnectOptions,
    limit: Duration,
}

impl Watch<'_> {
    pub async fn run<T>(self, step: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        self.answer(step).await?
    }

    /// The outer error is a server that is gone; the inner, one that said no.
    pub async fn answer<T>(self, step: impl Future<Output = sqlx::Result<T>>) -> Result<Result<T>> {
        match tokio::time::timeout(self.limit, step).await {
            Ok(Ok(value)) => Ok(Ok(value)),
            Ok(Err(error)) if explain::is_refusal(&error) => {
                Ok(Err(explain::error(error, self.options)))
            }
            Ok(Err(error)) => Err(explain::error(error, self.options)),
            Err(_) => Err(Error::new(format!("no answer within {}", time::span(self.limit)))
                .hint("if it is only slow, raise timeout under [database]")),
        }
    }

    pub fn patient(self) -> Self {
        Self { limit: self.limit.max(BULK_LIMIT), ..self }
    }
}

impl Team {
    pub fn new(config: &Database) -> Result<Self> {
        let url = reqwest::Url::parse(config.url.expose_secret()).ok();
        // With a bare / or # in it, part of the password would pass for the database's name.
        let url = url.filter(|url| {
            url.scheme().starts_with("postgres")
                && !url.path().contains('@')
                && url.fragment().is_none()
        });
        // The parser's own message may quote the password.
        let parsed = url.and_then(|url| Some((PgConnectOptions::from_url(&url).ok()?, url)));
        let (options, url) = parsed.ok_or_else(|| {
            Error::new("the team database's URL cannot be read")
                .hint("write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with the password percent-encoded")
        })?;
        let parameter = |names: &[&str]| {
            url.query_pairs().find(|(name, _)| names.contains(&&**name)).map(|(_, value)| value)
        };
        let named = parameter(&["sslrootcert", "ssl-root-cert", "ssl-ca"]);
        let ca_file = config.ca_file.clone().or(named.map(|file| PathBuf::from(&*file)));
        let mut options = options
            .extra_float_digits(None)
            .statement_cache_capacity(0)
            .application_name("faildna");
        if let Some(file) = &ca_file {
            // A certificate authority that nothing is checked against would be a false comfort.
            let mode = match options.get_ssl_mode() {
                _ if parameter(&["sslmode", "ssl-mode"]).is_none() => PgSslMode::VerifyFull,
                PgSslMode::Require => PgSslMode::VerifyCa,
                mode => mode,
            };
            options = options.ssl_root_cert(file).ssl_mode(mode);
        }
        Ok(Self {
            options,
            ca_file,
            limit: config.timeout,
            idle: Mutex::default(),
            seats: Semaphore::new(4),
        })
    }

    /// Where it is, without credentials.
    pub fn address(&self) -> String {
        let host = self
            .options
            .get_socket()
            .map_or(self.options.get_host().to_owned(), |path| path.display().to_string());
        format!("{host}:{}/{}", self.options.get_port(), explain::database(&self.options))
    }

    pub fn mirror_name(&self) -> String {
        format!("team-{}.db", short_digest(&[&self.address()]))
    }

    pub async fn session(&self) -> Result<Session<'_>> {
        let watch = Watch { options: &self.options, limit: self.limit };
        if let Some(file) = &self.ca_file {
            std::fs::File::open(file).map_err(|error| {
                Error::new(format!("cannot read {}: {error}", file.display()))
                    .hint("check ca_file under [database], or sslrootcert in the URL")
            })?;
        }
        let seat =
            self.seats.acquire().await.map_err(|_| Error::new("the connections are closed"))?;
        let reused = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let connect = async {
            if let Some((mut db, since)) = reused
                && (since.elapsed() < Duration::from_millis(100) || db.ping().await.is_ok())
            {
                return Ok(db);
            }
            self.options.connect().await
        };
        Ok(Session { db: watch.run(connect).await?, watch, _seat: seat })
    }

    pub fn release(&self, session: Session) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push((session.db, Instant::now()));
    }

    pub async fn close(&self) {
        let idle = std::mem::take(&mut *self.idle.lock().unwrap_or_else(PoisonError::into_inner));
        for (db, _) in idle {
            drop(tokio::time::timeout(Duration::from_millis(100), db.close()).await);
        }
    }
}

/// For look-ups by key. Until a freshly loaded table has statistics, the planner would read all
/// of it for each batch.
async fn read(db: &mut PgConnection) -> sqlx::Result<Transaction<'_, Postgres>> {
    db.begin_with("BEGIN READ ONLY; SET LOCAL jit = off; SET LOCAL enable_seqscan = off").await
}

/// For the search, which reads each table once, whatever size the planner takes it for.
async fn scan(db: &mut PgConnection) -> sqlx::Result<Transaction<'_, Postgres>> {
    db.begin_with(
        "BEGIN READ ONLY; SET LOCAL jit = off; SET LOCAL enable_nestloop = off; SET LOCAL work_mem = '64MB'",
    )
    .await
}

/// A client that vanishes while it holds the head must not block the team.
async fn write(db: &mut PgConnection) -> sqlx::Result<Transaction<'_, Postgres>> {
    db.begin_with(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off; SET LOCAL enable_seqscan = off;
         SET LOCAL lock_timeout = '20s'; SET LOCAL idle_in_transaction_session_timeout = '10s'",
    )
    .await
}
