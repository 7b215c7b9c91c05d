use faildna::{app::SCHEMA, error::Result, store::Access};
use serde_json::json;

use super::{Context, Exit, output, prompt, render};

/// Turn a command that someone typed into a catalogue action
#[derive(clap::Args)]
#[command(
    before_help = "Examples:
  faildna promote 7k2m9xqa
  faildna promote INC-212 --name flush_carts",
    after_help = "It prints the action, and adds it to the config once you approve. With no
terminal and no --yes, it adds nothing and exits with 4."
)]
pub struct Args {
    /// The attempt, or an incident for its fix
    id: String,
    /// The action's name [default: from its command]
    #[arg(long)]
    name: Option<String>,
    /// Add it without asking
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let named = app.incident(&args.id).await.ok();
    let (incident, attempt) =
        match named.and_then(|incident| Some((incident.fix()?.clone(), incident))) {
            Some((fix, incident)) => (incident, fix),
            None => app.attempt(&args.id).await?,
        };
    let (draft, path) =
        (app.config.draft(&incident, &attempt, args.name.as_deref())?, &app.config.path);
    if !context.json {
        output::result(draft.toml.trim_start());
    }
    output::note(
        "it will run in the config's folder, not where it was typed, so it is marked review until faildna has run it",
    );
    let is_approved =
        args.yes || (!context.json && prompt::yes(&format!("Add it to {}?", path.display())));
    if is_approved {
        app.config.add(&draft, &context.variables)?;
        output::aside(&render::wrapped(&format!(
            "Added {} to {}.",
            draft.names.join(" and "),
            path.display()
        )));
    } else {
        output::note("nothing was added; --yes adds it, or paste it into the config yourself");
    }
    if context.json {
        output::json(
            &json!({"schema": SCHEMA, "actions": draft.names, "toml": draft.toml, "added": is_approved}),
        );
    }
    Ok(if is_approved { Exit::Done } else { Exit::NeedsPerson })
}
