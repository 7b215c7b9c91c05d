use faildna::{
    app::{App, Finding, Level, Removal, SCHEMA},
    domain::words,
    error::{Error, Result},
    store::Access,
};
use serde_json::json;

use super::{Context, Exit, progress::Bars, render};

/// Check all that has to work in an outage, and say how to mend it
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna doctor
  faildna doctor --remove-secrets")]
pub struct Args {
    /// First erase the secrets that an earlier version stored, here and for the team
    #[arg(long)]
    remove_secrets: bool,
    /// For faildna itself: only wait until Ollama has loaded this section's model
    #[arg(long, hide = true, value_name = "SECTION")]
    pub wait_for: Option<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let config = context.config();
    let described = config.as_ref().map(|config| {
        format!(
            "{}{}",
            if config.exists { "" } else { "none, so the defaults; it would be " },
            config.path.display()
        )
    });
    let mut findings = vec![Finding::of("config", described.map_err(Clone::clone))];
    if let Ok(config) = config {
        match context.open_with(config, Access::Read).await {
            Ok(app) => {
                if args.remove_secrets {
                    findings.push(remove_secrets(&app).await);
                }
                findings.extend(app.diagnose(&Bars::default()).await);
            }
            Err(error) => findings.push(Finding::of("store", Err(error))),
        }
    }
    let has_failed = findings.iter().any(|finding| finding.level == Level::Failed);
    context.print(&json!({"schema": SCHEMA, "ok": !has_failed, "findings": findings}), || {
        findings.iter().map(line).collect()
    });
    Ok(Exit::error_if(has_failed))
}

async fn remove_secrets(app: &App) -> Finding {
    let describe = |Removal { records, is_wiped }| match is_wiped {
        true => Ok(format!("removed from {}", words::count(records, "record"))),
        false => {
            Err(Error::new("the file's old pages still hold them, as it could not be rewritten")
                .hint("stop other faildna processes, check the free space, and run this again"))
        }
    };
    Finding::of("secrets", app.remove_secrets(&Bars::default()).await.and_then(describe))
}

fn line(finding: &Finding) -> String {
    let level = match finding.level {
        Level::Ok => "ok",
        Level::Warning => "WARN",
        Level::Failed => "FAILED",
    };
    let fix = finding.fix.iter().map(|fix| render::labelled(&format!("{:17}next: ", ""), fix));
    std::iter::once(render::labelled(&format!("{level:<7}{:<10}", finding.check), &finding.message))
        .chain(fix)
        .collect()
}
