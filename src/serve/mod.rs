//! The HTTP front end.

mod access;
mod connections;
mod openapi;
mod post;
mod routes;
mod slack;

use std::{net::SocketAddr, sync::Arc};

use access::Access;
use faildna::{
    config::Serve,
    error::{Error, Result},
    remote::Remote,
};
use futures_util::FutureExt;
use slack::Slack;
use tokio::net::TcpListener;

/// Where the server reports what went wrong on its side.
pub type Warn = fn(&str);

pub struct Server {
    pub address: SocketAddr,
    listener: TcpListener,
    access: Access,
    slack: Option<Slack>,
}

impl Server {
    /// Refuses before it binds, so that no port is ever open to the network without a token.
    pub async fn bind(host: &str, port: u16, settings: &Serve) -> Result<Self> {
        let unusable = |error: std::io::Error| {
            Error::new(format!("cannot listen on {host}:{port}: {error}"))
                .hint("choose another address with --listen")
                .caused_by(error)
        };
        let addresses: Vec<_> =
            tokio::net::lookup_host((host, port)).await.map_err(unusable)?.collect();
        let access = Access::new(&addresses, settings.token.as_ref())?;
        let slack = settings.notify_url.clone().map(Slack::new).transpose()?;
        let listener = TcpListener::bind(addresses.as_slice()).await.map_err(unusable)?;
        Ok(Self { address: listener.local_addr().map_err(unusable)?, listener, access, slack })
    }

    /// Serves until `stop`. What it returns ends when the open connections have been answered.
    pub async fn serve<S: Future<Output = ()>>(
        self,
        remote: Arc<Remote>,
        warn: Warn,
        stop: S,
    ) -> impl Future<Output = ()> + use<S> {
        let router = routes::router(remote, self.access, self.slack, warn);
        connections::accept(self.listener, router, stop).await.join_all().map(drop)
    }
}
