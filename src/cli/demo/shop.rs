//! A small service that really runs out of connections to its database, for either of two causes.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use axum::{Router, extract::State, http::StatusCode, routing::get};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::{Notify, Semaphore},
};

const POOL: usize = 8;

/// Who takes every connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Culprit {
    /// The service's own workers, until it restarts.
    HungWorkers,
    /// Another program, until its idle sessions are ended.
    ReportJob,
}

pub struct Shop {
    pub address: SocketAddr,
    database: SocketAddr,
    slots: Arc<Semaphore>,
    /// How many connections each culprit holds.
    held: [AtomicUsize; 2],
    let_go: [Notify; 2],
}

impl Shop {
    /// Starts the database and the service, both healthy. They end with the process.
    pub async fn start() -> io::Result<Arc<Self>> {
        let database = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let service = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let shop = Arc::new(Self {
            address: service.local_addr()?,
            database: database.local_addr()?,
            slots: Arc::new(Semaphore::new(POOL)),
            held: Default::default(),
            let_go: Default::default(),
        });
        tokio::spawn(accept_sessions(database, Arc::clone(&shop.slots)));
        let count = |culprit| {
            get(async move |State(shop): Shared| shop.of(culprit).0.load(SeqCst).to_string())
        };
        let end = |culprit, done: &'static str| {
            get(async move |State(shop): Shared| {
                shop.of(culprit).1.notify_waiters();
                done
            })
        };
        let routes = Router::new()
            .route("/health", get(health))
            .route("/version", get(async || "16.4"))
            .route("/hung-workers", count(Culprit::HungWorkers))
            .route("/idle-sessions", count(Culprit::ReportJob))
            .route("/restart", end(Culprit::HungWorkers, "checkout restarted"))
            .route("/kill-idle", end(Culprit::ReportJob, "idle sessions ended"))
            .route("/raise-pool", get(raise_pool));
        tokio::spawn(axum::serve(service, routes.with_state(Arc::clone(&shop))).into_future());
        Ok(shop)
    }

    fn of(&self, culprit: Culprit) -> (&AtomicUsize, &Notify) {
        let ([workers, job], [restarted, killed]) = (&self.held, &self.let_go);
        if culprit == Culprit::HungWorkers { (workers, restarted) } else { (job, killed) }
    }

    /// Returns once every connection is taken. The culprit also takes each that comes free.
    pub async fn break_by(self: &Arc<Self>, culprit: Culprit) {
        let (shop, (is_full, filled)) = (Arc::clone(self), tokio::sync::watch::channel(false));
        tokio::spawn(async move {
            let ((count, let_go), mut sessions) = (shop.of(culprit), Vec::new());
            let hoard = async {
                loop {
                    if let Some(session) = connect(shop.database).await {
                        sessions.push(session);
                        count.store(sessions.len(), SeqCst);
                    } else {
                        is_full.send_replace(true);
                        tokio::time::sleep(Duration::from_millis(20)).await;
                    }
                }
            };
            tokio::select! {
                () = hoard => {}
                () = let_go.notified() => count.store(0, SeqCst),
            }
        });
        drop(filled.clone().wait_for(|is_full| *is_full).await);
    }
}

type Shared = State<Arc<Shop>>;

/// Greets a session with one byte, or hangs up if no slot is free.
async fn accept_sessions(listener: TcpListener, slots: Arc<Semaphore>) {
    while let Ok((mut session, _)) = listener.accept().await {
        let Ok(slot) = Arc::clone(&slots).try_acquire_owned() else { continue };
        tokio::spawn(async move {
            drop(session.write_u8(1).await);
            drop(session.read_u8().await);
            drop(slot);
        });
    }
}

async fn connect(database: SocketAddr) -> Option<TcpStream> {
    let mut session = TcpStream::connect(database).await.ok()?;
    session.read_u8().await.ok().map(|_| session)
}

async fn health(State(shop): Shared) -> (StatusCode, &'static str) {
    match connect(shop.database).await {
        Some(_) => (StatusCode::OK, "healthy"),
        None => (StatusCode::SERVICE_UNAVAILABLE, "too many connections"),
    }
}

async fn raise_pool(State(shop): Shared) -> &'static str {
    shop.slots.add_permits(POOL);
    "pool raised"
}
