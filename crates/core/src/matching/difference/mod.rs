//! Two texts can be `same` and still name different things: another port, job or mount, or the
//! opposite state. A difference keeps a success from `use`. It never lifts a failure, so these
//! rules may doubt too much, and must not trust too much.

pub(super) mod english;
mod names;
mod rewording;
mod rules;
#[cfg(test)]
mod tests;
mod words;

pub(super) use names::{family, is_known, paths, port, ports_agree};
use words::{Role, Statement};

use crate::domain::{Description, Difference};

/// More would not fit beside a verdict.
const MOST: usize = 2;

#[derive(Debug, Clone, Default)]
pub struct Differences {
    pub found: Vec<Difference>,
    /// It is more than another choice of words, so the two are not one outage either.
    pub is_firm: bool,
}

/// All that the rules can tell apart in a description.
pub(super) fn lasting(d: &Description) -> String {
    let statement = Statement::of_opening(&[d.title, d.symptoms]);
    let Statement { words, ports, paths, codes, flags, .. } = &statement;
    let mut lasting =
        format!("{ports:?}{paths:?}{codes:?}{flags:?}{}", rules::share_band(&statement));
    for word in words {
        let (role, text) = match word.role {
            Role::Number(_) | Role::Percentage(_) => (rules::band(word.role), ""),
            Role::Subject => ('s', &*word.text),
            Role::Name => ('n', &*word.text),
            Role::Filler => ('f', &*word.text),
        };
        lasting.extend([' ', role, if word.is_negated { '!' } else { ':' }]);
        lasting.push_str(text);
    }
    lasting
}

/// Today's symptoms, read once.
#[derive(Debug, Clone)]
pub struct Today(Statement);

impl Today {
    pub fn new(symptoms: &str, alert: &str) -> Self {
        Self(Statement::new(&[symptoms], &[alert]))
    }

    pub fn differences(&self, past: &Description) -> Differences {
        let then =
            Statement::new(&[past.title, past.symptoms], &[past.alert, past.cause, past.details]);
        let mut found: Vec<_> =
            rules::FIRM.iter().filter_map(|rule| rule(&then, &self.0)).collect();
        // A path or a host is also made of words, which the next rule finds again.
        found.dedup_by(|later, first| {
            first.then.contains(&later.then) && first.now.contains(&later.now)
        });
        found.truncate(MOST);
        let doubted = || {
            let mut weak =
                [rewording::everyday_substitution, rewording::further_symptom].into_iter();
            Some((weak.find_map(|rule| rule(&then, &self.0))?, false))
        };
        match found
            .is_empty()
            .then(|| rewording::substitution(&then, &self.0).or_else(doubted))
            .flatten()
        {
            Some((difference, is_firm)) => Differences { found: vec![difference], is_firm },
            None => Differences { is_firm: !found.is_empty(), found },
        }
    }
}
