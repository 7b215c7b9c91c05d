//! One stay in the shell, from the evidence to the question of what mattered.

use faildna::{
    app::{App, Problem, Recorded, Typed, Unattended},
    domain::{Outcome, command_line, words},
    error::Result,
};

use super::{launch::Launch, link};
use crate::cli::{Context, mattered, operator::Terminal, output, prompt, render};

/// Runs the shell, and then asks what mattered. Returns what was stored.
pub async fn work(
    app: &App,
    problem: Problem,
    context: &Context,
    is_after_decide: bool,
) -> Result<Vec<Recorded>> {
    let launch = Launch::prepare(context.variables.shell())?;
    // Whoever comes from `decide` has seen the evidence, and been asked about a relapse.
    let watch = match is_after_decide {
        true => app.watch(problem, &mut Unattended).await?,
        false => app.watch(problem, &mut Terminal::new(true, true)).await?,
    };
    if !is_after_decide {
        output::aside(&(render::diagnosis::Diagnosis::of(&watch.assessment()).fitted(18) + "\n"));
    }
    output::aside(&render::wrapped(&format!(
        "Your {} is on {}. A command that begins with a space is not seen. `exit` asks what to keep.",
        launch.name(),
        watch.incident.id
    )));
    if let Some(verify) = watch.verify() {
        output::aside(&format!(
            "Watching: {}\n",
            words::excerpt(&command_line(verify), render::width() - 10)
        ));
    }
    link::serve(&watch, &launch).await?;
    let (mut typed, is_passing) = watch.end().await;
    if let Some(last) = Typed::take_unhooking(&mut typed) {
        output::note(&format!(
            "nothing was seen after `{}`; if you typed more: faildna record --from-history --incident {}",
            words::excerpt(&app.scrubbed_line(&last.line), 60),
            watch.incident.id
        ));
    }
    let listed = Typed::shortlist(typed);
    let outcome = is_passing.and_then(|passes| passes.then_some(Outcome::Success));
    if is_passing == Some(false) && !listed.is_empty() {
        output::aside("verify still fails.\n");
    }
    let stored = if listed.is_empty() {
        Vec::new()
    } else {
        mattered::ask(app, &watch.problem(), &listed, outcome).await?
    };
    stored.iter().for_each(|recorded| output::aside(&render::recorded(recorded)));
    mattered::conclude(app, &stored, true).await?;
    if stored.is_empty() && !listed.is_empty() && !prompt::is_possible() {
        output::note(&format!(
            "to pick them later: faildna record --from-history --incident {}",
            watch.incident.id
        ));
    }
    if stored.is_empty() && outcome.is_some() {
        output::note(&format!("verify passes; if it is over: faildna close {}", watch.incident.id));
    }
    Ok(stored)
}
