use faildna::{
    app::{SCHEMA, story},
    domain::Incident,
    error::Result,
    store::Access,
};
use serde_json::{Value, json};

use super::{Context, Exit, output, render};

/// Show one incident, its attempts, and the lines of its report that matter
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna show INC-212
  faildna show INC-87 --story | less
  faildna show INC-212 --markdown > postmortem.md")]
pub struct Args {
    /// An incident's id, or the id of one of its attempts
    id: String,
    /// Print its whole report, as it was imported
    #[arg(long, conflicts_with = "markdown")]
    story: bool,
    /// Draft its postmortem, which ingest reads back as this incident
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let app = context.open(Access::Read).await?;
    let incident = match app.incident(&args.id).await {
        Ok(incident) => incident,
        Err(error) => app.attempt(&args.id).await.map_err(|_| error)?.0,
    };
    if args.markdown {
        output::result(&render::markdown::draft(&incident));
        return Ok(Exit::Done);
    }
    let same_problems = app.same_problems(&incident).await?;
    let store = render::store(&app.store.status().await?, faildna::app::now());
    context.print(&report(&incident, args.story), || match args.story {
        true => render::incident::story(&incident),
        false => {
            render::incident::full(&incident, &same_problems) + "\n" + &render::wrapped(&store)
        }
    });
    Ok(Exit::Done)
}

/// The stored record, with the fields that every report has even where the store leaves them out.
fn report(incident: &Incident, with_story: bool) -> Value {
    let Value::Object(mut fields) = json!(incident) else { return Value::Null };
    fields.shift_insert(0, "schema".to_owned(), SCHEMA.into());
    fields.insert("passages".to_owned(), json!(incident.best_passages()));
    fields.extend(with_story.then(|| ("story".to_owned(), story::whole(incident).into())));
    let attempts = fields.get_mut("attempts").and_then(Value::as_array_mut).into_iter().flatten();
    for attempt in attempts.filter_map(Value::as_object_mut) {
        attempt.entry("inferred").or_insert(false.into());
    }
    fields.into()
}
