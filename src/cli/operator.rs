//! The person at the terminal, as the decide loop sees them.

use std::io::IsTerminal;

use faildna::{
    app::{
        self, Assessment, Check, Guess, Judgement, Match, News, Operator, Proposal, Question,
        Reply, Unsure,
    },
    domain::{Attempt, Outcome, Param, command_line, time, words},
    exec::Plan,
    gate::{Authority, Ruling},
};

use super::{
    cause, output, picks, prompt, questions,
    render::{self, diagnosis::Diagnosis, evidence, proposal::proposal},
};

/// A command's output past this many lines is not shown.
const MOST_LINES: usize = 200;
const SCREEN_LINES: usize = 24;
/// The question, the answer, the incident's id, and a note that `verify` passes.
const PROMPT_LINES: usize = 4;
/// What is kept free for a proposal that a model has yet to make.
const PROPOSAL_LINES: usize = 6;
const MOST_NOTES: usize = 2;

pub struct Terminal {
    /// Stdout is for the JSON alone.
    json: bool,
    asks: bool,
    lines: usize,
    /// It waits for the proposal, so that the two can share one screen.
    waiting: Option<(Diagnosis, Vec<String>)>,
    shown: Option<(Diagnosis, Vec<String>)>,
    opened: Option<String>,
    proposal: Option<Proposal>,
    ruling: Option<Ruling>,
    can_join: bool,
}

impl Drop for Terminal {
    /// An error must not take the evidence with it.
    fn drop(&mut self) {
        self.show_evidence(0);
    }
}

impl Terminal {
    pub fn new(json: bool, asks: bool) -> Self {
        Self {
            json,
            asks,
            lines: 0,
            waiting: None,
            shown: None,
            opened: None,
            proposal: None,
            ruling: None,
            can_join: false,
        }
    }

    /// The first time, a screen that leaves `reserved` lines free. After that, what has changed.
    fn show_evidence(&mut self, reserved: usize) {
        let Some((diagnosis, notes)) = self.waiting.take() else { return };
        let is_news =
            |note: &&String| self.shown.as_ref().is_none_or(|(_, earlier)| !earlier.contains(note));
        let news: Vec<_> = notes.iter().filter(is_news).collect();
        let text = match &self.shown {
            Some((earlier, _)) => diagnosis.changes_since(earlier),
            None => {
                let others = reserved
                    + PROMPT_LINES
                    + usize::from(self.can_join)
                    + news.len().min(MOST_NOTES)
                    + 1;
                diagnosis.fitted(SCREEN_LINES.saturating_sub(others))
            }
        };
        self.show(&if self.shown.is_some() { format!("\n{text}") } else { text + "\n" });
        self.show_notes(&news);
        if let Some(incident) = self.opened.take() {
            output::aside(&format!("Opened incident {incident}."));
        }
        self.shown = Some((diagnosis, notes));
    }

    /// For a person who can pick one of the actions of which nothing is known.
    fn untried(&self) -> String {
        let all =
            self.ruling.iter().filter(|_| self.is_present()).flat_map(|ruling| ruling.actions());
        match all
            .filter(|one| one.offered && one.verdict == faildna::gate::Verdict::Untried)
            .count()
        {
            0 => String::new(),
            count => format!("; p lists {}", words::count(count, "untried action")),
        }
    }

    fn lead(&self, proposed: Option<&str>) -> String {
        let lead = self.ruling.as_ref().and_then(|ruling| ruling.lead(proposed));
        lead.map(|lead| render::proposal::lead(lead, self.is_present())).unwrap_or_default()
    }

    /// On a terminal, only the first of them, a line each, so that the verdicts stay in sight.
    fn show_notes(&self, notes: &[&String]) {
        let fits = notes.len() <= MOST_NOTES;
        if !self.is_present() && (fits || self.json || !std::io::stderr().is_terminal()) {
            return notes.iter().for_each(|note| output::note(note));
        }
        let shown = if fits { notes.len() } else { MOST_NOTES - 1 };
        let asker = if self.is_present() { "?" } else { "`faildna recall`" };
        let more = (!fits).then(|| format!("and {} more; {asker} shows all", notes.len() - shown));
        for note in notes.iter().copied().take(shown).chain(&more) {
            output::note(&words::excerpt(note, render::width() - "note: ".len()));
        }
    }

    fn show_more(&self, assessment: &Assessment) {
        self.show(&format!("\n{}\n", evidence::whole(assessment, 10, evidence::Detail::Attempts)));
        assessment.notes().iter().for_each(|note| output::note(note));
        self.proposal.iter().for_each(|next| self.show(&proposal(next, app::now(), true)));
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
        let next = match news {
            News::Next(Some(next)) => {
                let name = &next.choice.permit.action().name;
                self.waiting.iter_mut().for_each(|(diagnosis, _)| diagnosis.put_first(name));
                // Whoever picks at the prompt has seen the lead already.
                let is_picked =
                    *next.choice.permit.authority() != Authority::Chooser && self.waiting.is_none();
                let lead = if is_picked { String::new() } else { self.lead(Some(name)) };
                proposal(next, app::now(), false) + &lead
            }
            News::Next(None) => {
                format!("Next: nothing to suggest{}\n{}", self.untried(), self.lead(None))
            }
            _ => String::new(),
        };
        match news {
            News::Evidence(_) | News::Opened { .. } | News::SameAs { .. } => {}
            News::Asking { .. } => self.show_evidence(PROPOSAL_LINES + 1),
            _ => self.show_evidence(next.lines().count()),
        }
        match news {
            News::Evidence(assessment) => {
                self.ruling = Some(assessment.ruling.clone());
                self.can_join = assessment.joinable().next().is_some();
                self.waiting = Some((Diagnosis::of(assessment), assessment.notes()))
            }
            News::Opened { incident } if self.waiting.is_some() => {
                self.opened = Some(incident.to_owned())
            }
            News::Opened { incident } => output::aside(&format!("Opened incident {incident}.")),
            News::Joined { incident } => {
                self.shown = None;
                output::aside(&format!("The two are now incident {incident}.\n\n"));
            }
            News::SameAs { other } => {
                self.shown = None;
                output::aside(&render::wrapped(&format!(
                    "These words now belong to the problem of {other}."
                )));
            }
            News::Asking { model } => {
                output::aside(&render::wrapped(&format!("Asking {model}...")))
            }
            News::Next(proposal) => {
                self.proposal = proposal.cloned();
                self.show(&next);
            }
            News::Note(note) => output::note(note),
            News::Running(command) => {
                self.lines = 0;
                output::aside(&render::command("$ ", command, ""));
            }
            News::Output(line) => {
                self.lines += 1;
                match self.lines {
                    ..=MOST_LINES => {
                        // Neither squeezed nor wrapped: it may be a table.
                        output::aside(&format!(
                            "  | {}",
                            line.chars().take(1000).collect::<String>()
                        ))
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
                let (action, outcome) =
                    (words::excerpt(&attempt.words(), 100), render::incident::outcome(attempt));
                let fixed = if attempt.outcome == Outcome::Success { "Fixed. " } else { "" };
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
        self.show_evidence(0);
        let can_dismiss = assessment.matches.iter().any(|found| !found.is_current);
        let question = match plan.map(|plan| plan.action().is_manual()) {
            Some(false) => "Run it? [y]es [N]o [p]ick",
            Some(true) => "Do it? [y]es [N]o [p]ick",
            None => "What now? [N]othing [p]ick",
        };
        let join = match assessment.joinable().collect::<Vec<_>>().as_slice() {
            [] => String::new(),
            [only] => {
                format!("If this is the outage of {}, [j]oin it.\n", words::excerpt(&only.id, 30))
            }
            _ => "If this is one of the OPEN outages, [j]oin it.\n".to_owned(),
        };
        let question = format!(
            "{join}{question} [s]hell [d]id something{} [?] more",
            if can_dismiss { " [x] not this one" } else { "" }
        );
        let mut choices = vec![
            ("no", 'n'),
            ("nothing", 'n'),
            ("pick", 'p'),
            ("shell", 's'),
            ("did", 'd'),
            ("?", '?'),
        ];
        choices.extend((!join.is_empty()).then_some(("join", 'j')));
        let lead = assessment.ruling.lead(plan.map(|plan| plan.action().name.as_str()));
        choices.extend(
            plan.map(|_| ("yes", 'y')).into_iter().chain(can_dismiss.then_some(("x", 'x'))),
        );
        loop {
            let reply = match prompt::letter(&question, &choices) {
                Some('y') => Some(Reply::Yes),
                Some('p') => picks::action(assessment, lead.map(|lead| lead.action.name.clone())),
                Some('s') => Some(Reply::Shell),
                Some('j') => picks::join(assessment),
                Some('d') => picks::something_else(),
                Some('x') => picks::not_this_one(assessment),
                Some('?') => {
                    self.show_more(assessment);
                    None
                }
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
            Question::Relapsed { incident, fix, held_for } => prompt::yes(&format!(
                "{fix} fixed this {} earlier, in {incident}.\nIs it back, so that the fix did not hold?",
                time::span(held_for)
            )),
            Question::ManualStepDone => prompt::yes("Is it done, so that it can be verified?"),
            Question::Undo(command) => {
                prompt::yes(&format!("  undo    {}\nUndo it?", command_line(command)))
            }
            Question::Retract { failures, reason } => prompt::yes(&format!(
                "It worked this time. If this had another cause, keep the record as it is.\nRetract {} with the reason {reason:?}?",
                words::count(failures, "earlier failure")
            )),
        }
    }

    fn is_same_problem(&mut self, assessment: &Assessment, found: &Match) -> Option<bool> {
        questions::is_same_problem(assessment, found)
    }

    fn check(&mut self, guess: Guess) -> Option<Check> {
        questions::check(guess, None)
    }

    fn judge(&mut self, unsure: Unsure) -> Judgement {
        let judgement = match unsure {
            Unsure::NoCheck { why } => {
                prompt::judgement(&format!("faildna cannot tell: {why}. How did it go?"))
            }
            Unsure::StillFailing => prompt::letter(
                "Still failing.\n[w]ait [f]ailed [n]eeds another step [h]armful [L]ater [s]ucceeded anyway",
                &[
                    ("wait", Judgement::Wait),
                    ("failed", Judgement::Outcome(Outcome::Failure)),
                    ("harmful", Judgement::Outcome(Outcome::Harmful)),
                    ("needs another step", Judgement::NeedsAnotherStep),
                    ("later", Judgement::Later),
                    ("success", Judgement::Outcome(Outcome::Success)),
                ],
            ),
        };
        judgement.unwrap_or(Judgement::Later)
    }

    fn steps(&mut self, earlier: &[&Attempt]) -> Vec<usize> {
        picks::steps(earlier)
    }

    fn cause(&mut self, earlier: &[String]) -> Option<String> {
        cause::ask(earlier, None)
    }

    fn param(&mut self, name: &str, param: &Param) -> Option<String> {
        self.show_evidence(PROPOSAL_LINES);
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
