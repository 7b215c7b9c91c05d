//! The person at the terminal, as the decide loop sees them.

use std::io::IsTerminal;

use faildna::{
    app::{Assessment, Judgement, News, Operator, Question, Reply, Unsure},
    domain::{Outcome, Param, command_line, time, words},
    exec::Plan,
    gate::Verdict,
};

use super::{
    output, prompt,
    render::{
        self,
        evidence::{self, Detail},
    },
};

/// A command's output past this many lines is not shown.
const MOST_LINES: usize = 200;

pub struct Terminal {
    /// Stdout is for the JSON alone.
    json: bool,
    asks: bool,
    rounds: usize,
    lines: usize,
}

impl Terminal {
    pub fn new(json: bool, asks: bool) -> Self {
        Self { json, asks, rounds: 0, lines: 0 }
    }

    /// A result. Whoever is about to be asked sees it, even with stdout redirected.
    fn show(&self, text: &str) {
        if !self.json {
            output::result(text);
        }
        if self.is_present() && (self.json || !std::io::stdout().is_terminal()) {
            output::aside(text);
        }
    }
}

impl Operator for Terminal {
    fn is_present(&self) -> bool {
        self.asks && prompt::is_possible()
    }

    fn tell(&mut self, news: News) {
        match news {
            News::Evidence(assessment) => {
                self.rounds += 1;
                let parts = [
                    evidence::heading(assessment),
                    evidence::actions(assessment),
                    evidence::matches(assessment, 3, Detail::Brief),
                ];
                self.show(&format!(
                    "{}{}\n",
                    if self.rounds > 1 { "\n" } else { "" },
                    evidence::screen(&parts)
                ));
                assessment.notes().iter().for_each(|note| output::note(note));
            }
            News::Opened { incident } => output::aside(&format!("Opened incident {incident}.")),
            News::Asking { model } => {
                output::aside(&render::wrapped(&format!("Asking {model}...")))
            }
            News::Next(Some(proposal)) => {
                self.show(&evidence::proposal(proposal, faildna::app::now()))
            }
            News::Next(None) => self.show("Next: nothing to suggest\n"),
            News::Note(note) => output::note(note),
            News::Running(command) => {
                self.lines = 0;
                output::aside(&render::command("$ ", command, ""));
            }
            News::Output(line) => {
                self.lines += 1;
                match self.lines {
                    ..=MOST_LINES => {
                        output::aside(&render::labelled("  | ", &words::excerpt(line, 1000)))
                    }
                    lines if lines == MOST_LINES + 1 => {
                        output::aside("  | (further output is not shown)")
                    }
                    _ => {}
                }
            }
            News::Verifying { up_to } => {
                output::aside(&format!("Verifying, for up to {}...", time::span(up_to)))
            }
            News::Recorded { attempt, incident, why } => {
                let (action, outcome) = (words::excerpt(&attempt.action, 60), attempt.outcome);
                let fixed = if outcome == Outcome::Success { "Fixed. " } else { "" };
                self.show(&render::wrapped(&format!(
                    "{fixed}Recorded {action}: {outcome} in {incident} ({why})."
                )));
                if attempt.is_unsettled() {
                    output::aside(&render::labelled(
                        "To settle it: ",
                        &format!("faildna record --incident {incident} --outcome OUTCOME"),
                    ));
                }
            }
        }
    }

    fn approve(&mut self, assessment: &Assessment, plan: Option<&Plan>) -> Reply {
        let can_dismiss = assessment.matches.iter().any(|found| !found.is_current);
        let question = match plan.map(Plan::run) {
            Some(Some(_)) => "Run it? [y]es [N]o [p]ick another",
            Some(None) => "Do it? [y]es [N]o [p]ick another",
            None => "What now? [N]othing [p]ick an action",
        };
        let question = format!(
            "{question} [d]id something else{}",
            if can_dismiss { " [x] not this incident" } else { "" }
        );
        let mut choices = vec![("no", 'n'), ("nothing", 'n'), ("pick", 'p'), ("did", 'd')];
        choices.extend(
            plan.map(|_| ("yes", 'y')).into_iter().chain(can_dismiss.then_some(("x", 'x'))),
        );
        loop {
            let reply = match prompt::letter(&question, &choices) {
                Some('y') => Some(Reply::Yes),
                Some('p') => pick_action(assessment),
                Some('d') => did_something_else(),
                Some('x') => not_this_incident(assessment),
                _ => Some(Reply::No),
            };
            if let Some(reply) = reply {
                return reply;
            }
        }
    }

    fn confirm(&mut self, question: Question) -> bool {
        match question {
            Question::HighRisk { name } => {
                prompt::text(&format!("This is high risk. Type {name} to go ahead."))
                    .is_some_and(|typed| typed == name)
            }
            Question::RunAnyway { holder } => {
                prompt::yes(&format!("On this service, {holder}. Run yours at the same time?"))
            }
            Question::AlreadyHealthy => prompt::yes(
                "verify already passes, so there may be nothing to fix. Go ahead anyway?",
            ),
            Question::ManualStepDone => prompt::yes("Is it done, so that it can be verified?"),
            Question::Undo(command) => {
                prompt::yes(&format!("  undo    {}\nUndo it?", command_line(command)))
            }
            Question::Retract { failures, reason } => prompt::yes(&format!(
                "It worked this time. Retract {} with the reason {reason:?}?",
                words::count(failures, "earlier failure")
            )),
        }
    }

    fn judge(&mut self, unsure: Unsure) -> Judgement {
        let judgement = match unsure {
            Unsure::NoCheck { why } => {
                prompt::outcome(&format!("faildna cannot tell: {why}.\nHow did it go?"))
                    .filter(|outcome| *outcome != Outcome::Unknown)
                    .map(Judgement::Outcome)
            }
            Unsure::StillFailing => prompt::letter(
                "Still failing. [w]ait [f]ailed [h]armful [L]ater [s]ucceeded anyway",
                &[
                    ("wait", Judgement::Wait),
                    ("failed", Judgement::Outcome(Outcome::Failure)),
                    ("harmful", Judgement::Outcome(Outcome::Harmful)),
                    ("later", Judgement::Later),
                    ("success", Judgement::Outcome(Outcome::Success)),
                ],
            ),
        };
        judgement.unwrap_or(Judgement::Later)
    }

    fn param(&mut self, name: &str, param: &Param) -> Option<String> {
        let about = if param.description.is_empty() {
            String::new()
        } else {
            format!(" ({})", param.description)
        };
        let read = |answer: &str| {
            if answer.is_empty() { Ok(None) } else { param.accepts.check(answer).map(Some) }
        };
        prompt::ask(&format!("{name}{about}: type {}, or Enter to skip.", param.accepts), read)?
    }
}

fn pick_action(assessment: &Assessment) -> Option<Reply> {
    let mut actions: Vec<_> = assessment
        .ruling
        .actions()
        .iter()
        .chain(assessment.ruling.by_hand())
        .filter(|ruling| ruling.verdict != Verdict::Avoid)
        .collect();
    if actions.is_empty() {
        output::note(
            "every action is marked avoid; --action NAME --override REASON runs one anyway",
        );
        return None;
    }
    actions.sort_by_key(|ruling| {
        (ruling.verdict != Verdict::Use, !ruling.offered, ruling.worked.is_none())
    });
    let row = |ruling: &&faildna::gate::ActionRuling| {
        let verdict = if ruling.offered { ruling.verdict.to_string() } else { "held".to_owned() };
        let action = &ruling.action;
        let (name, about) = if ruling.is_by_hand {
            (evidence::BY_HAND, &action.name)
        } else {
            (action.name.as_str(), &action.description)
        };
        vec![name.to_owned(), verdict, words::excerpt(about, 90)]
    };
    let at = prompt::pick("Which action?", &actions.iter().map(row).collect::<Vec<_>>())?;
    Some(Reply::Pick(actions.get(at)?.action.name.clone()))
}

fn did_something_else() -> Option<Reply> {
    let action = prompt::text("What did you do?")?;
    Some(Reply::DidSomethingElse {
        action,
        outcome: prompt::outcome("How did it go?").unwrap_or_default(),
    })
}

fn not_this_incident(assessment: &Assessment) -> Option<Reply> {
    let mut past: Vec<_> = assessment.matches.iter().filter(|found| !found.is_current).collect();
    past.sort_by_key(|found| {
        !(found.is_same()
            && found.incident.active_attempts().any(|attempt| attempt.outcome.is_failure()))
    });
    past.truncate(12);
    let row = |found: &&faildna::app::Match| {
        let (incident, cause) = (&found.incident, found.incident.known_cause());
        vec![
            incident.id.clone(),
            incident.started_at.map(time::date).unwrap_or_default(),
            words::excerpt(if cause.is_empty() { incident.headline() } else { cause }, 110),
        ]
    };
    let at = if past.len() == 1 {
        0
    } else {
        prompt::pick("Which is not this problem?", &past.iter().map(row).collect::<Vec<_>>())?
    };
    let incident = &past.get(at)?.incident;
    output::aside(&render::wrapped(&format!("{} is set aside for this incident.", incident.id)));
    Some(Reply::NotThisIncident(incident.key.clone()))
}
