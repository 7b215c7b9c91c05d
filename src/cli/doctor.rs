use faildna::{
    app::{Finding, Level, SCHEMA},
    error::Result,
    store::Access,
};
use serde_json::json;

use super::{Context, Exit, progress::Bars, render};

/// Check all that has to work in an outage, and say how to mend it
#[derive(clap::Args)]
#[command(before_help = "Examples:
  faildna doctor")]
pub struct Args {
    /// For faildna itself: only wait until Ollama has loaded this section's model
    #[arg(long, hide = true, value_name = "SECTION")]
    pub wait_for: Option<String>,
}

pub async fn run(context: &mut Context) -> Result<Exit> {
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
            Ok(app) => findings.extend(app.diagnose(&Bars::default()).await),
            Err(error) => findings.push(Finding::of("store", Err(error))),
        }
    }
    let has_failed = findings.iter().any(|finding| finding.level == Level::Failed);
    context.print(&json!({"schema": SCHEMA, "ok": !has_failed, "findings": findings}), || {
        findings.iter().map(line).collect()
    });
    Ok(Exit::error_if(has_failed))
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
