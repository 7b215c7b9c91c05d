use std::{sync::Arc, time::Duration};

use faildna::{
    app::SCHEMA,
    config::Config,
    domain::time,
    error::{Error, Result},
    progress::Silent,
    remote::Remote,
    store::Access,
};

use super::{Context, Exit, output, signals};
use crate::serve::Server;

const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 8790;
/// Less than Kubernetes and systemd wait before they kill a process.
const LONGEST_DRAIN: Duration = Duration::from_secs(25);
const MODEL_RETRY: Duration = Duration::from_secs(600);

/// Answer over HTTP, and take in alerts from monitoring systems
#[derive(clap::Args)]
#[command(
    before_help = "Examples:
  faildna serve
  FAILDNA_TOKEN=... faildna serve --listen 0.0.0.0:8790
  curl localhost:8790/v1/recall -d '{\"symptoms\": \"503s\"}'",
    after_help = "Any address but loopback needs a bearer token in FAILDNA_TOKEN. Verdicts on
alerts are posted to FAILDNA_NOTIFY_URL. GET /openapi.json describes the API."
)]
pub struct Args {
    /// Where to listen; port 0 takes a free one [default: 127.0.0.1:8790]
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["host", "port"])]
    listen: Option<String>,
    /// The host part of the address alone
    #[arg(long)]
    host: Option<String>,
    /// The port alone
    #[arg(long)]
    port: Option<u16>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let config = context.config()?;
    let (host, port) = match args.listen.as_ref().or(config.serve.listen.as_ref()) {
        Some(address) => split(address)?,
        None => (DEFAULT_HOST, DEFAULT_PORT),
    };
    let host = args.host.as_deref().unwrap_or(host).trim_matches(['[', ']']);
    let server = Server::bind(host, args.port.unwrap_or(port), &config.serve).await?;
    let stop = signals::listen();
    let remote = open_remote(config, context).await?;
    // One line in either form, for the script that waits for it.
    let url = format!("http://{}", server.address);
    output::result(&if context.json {
        serde_json::json!({"schema": SCHEMA, "url": url}).to_string()
    } else {
        format!("listening on {url}")
    });
    let closed = server.serve(Arc::clone(&remote), output::warning, stop).await;
    drain(async {
        closed.await;
        remote.finish().await;
    })
    .await?;
    Ok(Exit::Done)
}

/// `HOST:PORT`, or a port alone.
fn split(address: &str) -> Result<(&str, u16)> {
    let (host, port) = address.rsplit_once(':').unwrap_or(("", address));
    let port = port.parse().map_err(|_| {
        Error::usage(format!("{address:?} is not an address to listen on"))
            .hint(format!("write HOST:PORT, as in {DEFAULT_HOST}:{DEFAULT_PORT}"))
    })?;
    Ok((if host.is_empty() { DEFAULT_HOST } else { host }, port))
}

/// Opens the memory for remote callers. Meanwhile a missing embedding model is fetched, and the
/// index is finished after an upgrade.
pub async fn open_remote(config: Config, context: &mut Context) -> Result<Arc<Remote>> {
    let app = context.open_with(config, Access::Write).await?;
    app.store.open_readers().await;
    let remote = Remote::new(&app);
    let indexer = Arc::clone(&app);
    tokio::spawn(async move {
        if let Err(error) = indexer.store.finish_index(&Silent).await {
            output::warning(&format!(
                "answers are degraded, until the index is made anew: {error}"
            ));
        }
    });
    tokio::spawn(async move {
        while let Err(error) = app.fetch_model_if_missing(&Silent).await {
            output::warning(&format!("answers are degraded, for lack of the model: {error}"));
            tokio::time::sleep(MODEL_RETRY).await;
        }
    });
    Ok(remote)
}

/// Waits for the requests that are under way.
pub async fn drain(finished: impl Future<Output = ()>) -> Result<()> {
    tokio::time::timeout(LONGEST_DRAIN, finished).await.map_err(|_| {
        Error::new(format!("stopped with requests unanswered after {}", time::span(LONGEST_DRAIN)))
            .hint("their callers have to send them again")
    })
}
