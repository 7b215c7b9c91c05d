use clap::builder::PossibleValuesParser;
use faildna::{
    app::SCHEMA,
    config::{
        Config, QWEN_REGIONS,
        starter::{self, CATALOGUES, Choices},
    },
    error::{Error, Result},
    store::{Access, Depth, StoreKind},
};
use serde_json::json;

use super::{Context, Exit, output, progress::Bars, render};

/// Write a starter config, fetch the model, and set up a team database
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna init --catalogue kubernetes,postgresql
  faildna init --provider qwen --region beijing
  FAILDNA_DATABASE_URL=postgres://faildna@db/faildna faildna init")]
pub struct Args {
    /// Who serves the models; openai is also any compatible server
    #[arg(long, value_parser = ["qwen", "openai", "ollama"])]
    provider: Option<String>,
    /// Where your Qwen key is from [default: singapore]
    #[arg(long, requires = "provider", value_parser = PossibleValuesParser::new(QWEN_REGIONS.map(|(name, _)| name)))]
    region: Option<String>,
    /// The server's address, ending in /v1
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The chat model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The provider's embedding model
    #[arg(long, value_name = "NAME")]
    embedding_model: Option<String>,
    /// Start from these example signs and actions; repeatable
    #[arg(long, value_delimiter = ',', num_args = 1.., value_parser = PossibleValuesParser::new(CATALOGUES.map(|(name, _)| name)))]
    catalogue: Vec<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let Args { provider, region, base_url, model, embedding_model, catalogue } = args;
    if provider.is_none() && base_url.is_none() && (model.is_some() || embedding_model.is_some()) {
        return Err(Error::usage("a model needs a server").hint("pass --provider or --base-url"));
    }
    if region.is_some() && (provider.as_deref() != Some("qwen") || base_url.is_some()) {
        return Err(Error::usage("--region picks Qwen's address")
            .hint("use it with --provider qwen, and without --base-url"));
    }
    let choices =
        Choices { provider, region, base_url, model, embedding_model, catalogues: catalogue };
    let path = Config::locate(context.config_flag.as_deref(), &context.variables).0;
    let path = path.ok_or_else(|| {
        Error::new("there is no home folder for the config").hint("name a file with --config")
    })?;
    let text = starter::text(&choices);
    Config::parse(&text, &path, &context.variables)?;
    let written = starter::write(&path, &text)?;
    if !written && choices != Choices::default() {
        return Err(Error::new(format!("{} exists, and was left as it is", path.display()))
            .hint("write the new one with --config OTHER, and copy what you need"));
    }
    let app = context.open(Access::Read).await?;
    if app.store.has_team() {
        app.store.migrate_team(&super::progress::Bars::default()).await?;
        app.store.contact(Depth::Brief, &Bars::default()).await;
    }
    if let Err(error) = app.ensure_model(&Bars::default()).await {
        output::warning(&error.to_string());
    }
    let status = app.store.status().await?;
    if let Some(problem) = status.problem.as_ref().filter(|_| status.kind == StoreKind::Mirror) {
        return Err(Error::new(problem).at(format!("team database {}", status.location)));
    }
    context.print(&json!({"schema": SCHEMA, "config": path.display().to_string(), "written": written, "store": status}), || {
        let config = format!("{} {}\n", if written { "Wrote" } else { "Kept the existing" }, path.display());
        config + &if app.store.has_team() { render::wrapped(&format!("The team database {} is ready.", status.location)) } else { String::new() }
    });
    if let Some(variable) = app
        .config
        .model
        .as_ref()
        .filter(|model| model.key.is_none())
        .and_then(|model| model.key_variable.as_ref())
    {
        output::note(&format!("set {variable} to your key"));
    }
    output::note("next, `faildna ingest FOLDER` and `faildna doctor`");
    Ok(Exit::Done)
}
