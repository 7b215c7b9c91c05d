//! The lines of a report on a screen. A guess is labelled as one, and no line is shown twice.

use faildna::{
    app::story,
    domain::{Attempt, Incident, Passage, PassageRole, words},
};

use super::{clipped, labelled, width};

/// "maybe fix: ", or "fix: " if a person has confirmed that line.
pub fn label(passage: &Passage, incident: &Incident) -> &'static str {
    let is_confirmed = incident.active_attempts().any(|attempt| {
        attempt.confirmed
            && attempt.quote == passage.text
            && attempt.has_helped() == (passage.role == PassageRole::Fix)
    });
    match (passage.role, is_confirmed) {
        (PassageRole::Fix, true) => "fix: ",
        (PassageRole::Fix, false) => "maybe fix: ",
        (PassageRole::Failed, true) => "failed: ",
        (PassageRole::Failed, false) => "maybe failed: ",
        (PassageRole::Match, _) => "matches: ",
    }
}

/// The first few of each role: `[fix, failed, match]` of them.
pub fn best(passages: Vec<Passage>, [fix, failed, matching]: [usize; 3]) -> Vec<Passage> {
    let roles =
        [(PassageRole::Fix, fix), (PassageRole::Failed, failed), (PassageRole::Match, matching)];
    let of_role = |(role, most)| passages.iter().filter(move |one| one.role == role).take(most);
    roles.into_iter().flat_map(of_role).cloned().collect()
}

/// Those that `screen` does not hold yet, each once.
pub fn unseen(mut passages: Vec<Passage>, screen: &str) -> Vec<Passage> {
    let mut screen = screen.to_owned();
    passages.retain(|passage| {
        let is_new = !words::holds(&screen, &passage.text);
        screen += &passage.text;
        is_new
    });
    passages
}

pub fn lines(indent: &str, passages: &[Passage], incident: &Incident) -> String {
    let line = |passage: &Passage| {
        let label = format!("{indent}{}", label(passage, incident));
        labelled(&label, &format!("\"{}\"", words::excerpt(&passage.text, 400)))
    };
    passages.iter().map(line).collect()
}

/// An attempt's quote, marked, between the lines around it.
pub fn in_context(incident: &Incident, attempt: &Attempt) -> String {
    if attempt.quote.is_empty() {
        return String::new();
    }
    let around = story::surroundings(incident, &attempt.quote);
    let cut = |label, text: &str, most| clipped(label, &words::excerpt(text, 600), width(), most);
    let others = |lines: &[&str]| lines.iter().flat_map(|line| cut("    ", line, 2)).collect();
    let lines: [Vec<_>; 3] =
        [others(&around.before), cut("  > ", &attempt.quote, 5), others(&around.after)];
    lines.concat().into_iter().map(|line| line + "\n").collect()
}
