//! The allowlist of actions, and how a past attempt finds its action in it.

use crate::{
    domain::{Action, Attempt, Kind, Link, LinkStrength, Outcome, words},
    error::{Error, Result},
    lexicon::{self, remedies},
};

#[derive(Debug, Clone)]
pub struct Catalogue {
    actions: Vec<Action>,
    /// The stems of each action's name and aliases.
    phrases: Vec<Vec<Vec<String>>>,
    built_in: bool,
}

impl Catalogue {
    /// With no actions, the built-in manual steps.
    pub fn new(actions: Vec<Action>) -> Self {
        let built_in = actions.is_empty();
        let actions = if built_in { Kind::ALL.map(built_in_step).to_vec() } else { actions };
        let phrases = |action: &Action| {
            std::iter::once(&action.name)
                .chain(&action.aliases)
                .flat_map(|phrase| spellings(phrase))
                .collect()
        };
        Self { phrases: actions.iter().map(phrases).collect(), actions, built_in }
    }

    /// This catalogue, and a manual step for each of `names` that it lacks.
    pub fn extended<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        for name in names {
            if self.find(name).is_none() {
                self.actions.push(Action::manual(name, Kind::Other, ""));
                self.phrases.push(vec![lexicon::stems(name)]);
            }
        }
        self
    }

    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub fn is_built_in(&self) -> bool {
        self.built_in
    }

    /// The action that `text` is the name or an alias of.
    pub fn find(&self, text: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == text).or_else(|| {
            let stems = lexicon::stems(text);
            self.with_phrases()
                .find(|(_, phrases)| phrases.contains(&stems))
                .map(|(action, _)| action)
                .or_else(|| {
                    let kind = remedies::kind_of(text);
                    let is_alias = self.built_in
                        && remedies::aliases(kind)
                            .iter()
                            .any(|alias| lexicon::stems(alias) == stems);
                    self.actions.iter().find(|action| is_alias && action.kind == kind)
                })
        })
    }

    /// Like [`Self::find`], for a name that a user typed and a service that it must apply to.
    pub fn require(&self, text: &str, service: &str) -> Result<&Action> {
        // A phrase such as "clear the cache" says which built-in step is meant; a name must be exact.
        let kind = (self.built_in && text.trim().contains(' '))
            .then(|| remedies::kind_of(text))
            .filter(|kind| *kind != Kind::Other);
        let Some(action) = self.find(text).or_else(|| self.find(kind?.as_str())) else {
            let mut names: Vec<_> =
                self.actions.iter().map(|action| action.name.as_str()).collect();
            names.sort_by_key(|name| strsim::levenshtein(name, &words::excerpt(text, 80)));
            names.truncate(5);
            return Err(Error::usage(format!("no action is named {:?}", words::excerpt(text, 60)))
                .hint(format!("the nearest are {}", names.join(", "))));
        };
        if !action.applies_to(service) {
            return Err(Error::usage(format!(
                "{} is only for {}",
                action.name,
                action.services.join(", ")
            ))
            .hint("pass one of them as --service"));
        }
        Ok(action)
    }

    /// The actions that an attempt is evidence about.
    pub fn links(&self, attempt: &Attempt) -> Vec<Link<'_>> {
        if let Some(action) = self.find(&attempt.action) {
            return vec![Link { action, strength: LinkStrength::Name }];
        }
        let kind = if attempt.kind == Kind::Other {
            remedies::kind_of(&attempt.action)
        } else {
            attempt.kind
        };
        let mentioned = self.mentioned(&attempt.action, kind);
        if !mentioned.is_empty() {
            return mentioned
                .into_iter()
                .map(|action| Link { action, strength: LinkStrength::Mention })
                .collect();
        }
        // Two actions of no kind have nothing in common. But with only the built-in steps, a fix
        // that fits none of them must still be suggested before a look-alike's.
        let is_linked =
            kind != Kind::Other || (self.built_in && attempt.outcome == Outcome::Success);
        let is_catch_all = |action: &Action| action.name == Kind::Other.as_str();
        let of_kind = self.actions.iter().filter(|action| {
            is_linked && action.kind == kind && (kind != Kind::Other || is_catch_all(action))
        });
        of_kind.map(|action| Link { action, strength: LinkStrength::Kind }).collect()
    }

    fn mentioned(&self, text: &str, kind: Kind) -> Vec<&Action> {
        if self.built_in {
            let is_named = remedies::kinds_named(text).contains(&kind);
            return self.actions.iter().filter(|action| is_named && action.kind == kind).collect();
        }
        // An identifier is some action's name: restart_service_db is not restart_service.
        if !text.trim().contains(char::is_whitespace) {
            return Vec::new();
        }
        let stems = lexicon::stems(text);
        let longest = |phrases: &[Vec<String>]| {
            phrases
                .iter()
                .filter(|phrase| lexicon::find_phrase(&stems, phrase).is_some())
                .map(Vec::len)
                .max()
        };
        let best = self.phrases.iter().filter_map(|phrases| longest(phrases)).max();
        let is_best = |phrases| best.is_some() && longest(phrases) == best;
        self.with_phrases()
            .filter(|(_, phrases)| is_best(phrases))
            .map(|(action, _)| action)
            .collect()
    }

    fn with_phrases(&self) -> impl Iterator<Item = (&Action, &[Vec<String>])> {
        self.actions.iter().zip(self.phrases.iter().map(Vec::as_slice))
    }
}

/// The stems of a phrase. `rollback` is also what was "rolled back", and `roll_back` a "rollback".
fn spellings(phrase: &str) -> Vec<Vec<String>> {
    const COMPOUNDS: [(&str, &str); 4] = [
        ("rollback", "roll back"),
        ("failover", "fail over"),
        ("rollout", "roll out"),
        ("cleanup", "clean up"),
    ];
    let plain = words::fold(phrase).replace(['_', '-'], " ");
    let swaps = COMPOUNDS.iter().flat_map(|(one, two)| [(one, two), (two, one)]);
    let others =
        swaps.filter(|(from, _)| plain.contains(**from)).map(|(from, to)| plain.replace(from, to));
    std::iter::once(plain.clone()).chain(others).map(|spelling| lexicon::stems(&spelling)).collect()
}

/// The descriptions name what each step is good for, because the ranker reads them.
fn built_in_step(kind: Kind) -> Action {
    let description = match kind {
        Kind::Restart => "Restart what is hung, stuck, frozen or unresponsive",
        Kind::Rollback => "Roll back the last deploy, release, rollout or upgrade",
        Kind::Scale => "Add capacity for high load, saturated CPU or a backlog",
        Kind::RaiseLimit => "Raise the limit, quota or pool that is exceeded or exhausted",
        Kind::Failover => "Fail over from an unreachable primary, zone or region",
        Kind::FlushCache => "Flush a cache that serves stale or outdated content",
        Kind::FreeDisk => "Free space on a full disk or volume",
        Kind::Disable => "Turn off the feature or flag that misbehaves",
        Kind::BlockTraffic => "Block or throttle a flood, a bot or an abusive client",
        Kind::ReplaceNode => "Drain and replace a bad or NotReady node",
        Kind::KillWork => "End runaway or idle queries, sessions, jobs or locks",
        Kind::RotateCredentials => "Rotate an expired or leaked certificate, token or credential",
        Kind::Restore => "Restore deleted or corrupt data from a backup",
        Kind::ConfigChange => "Correct a misconfigured setting",
        Kind::DeployFix => "Ship a fix for a bug or regression",
        Kind::Other => "Do something else by hand",
    };
    Action::manual(kind.as_str(), kind, description)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(catalogue: &Catalogue, action: &str, kind: Kind) -> Vec<(String, LinkStrength)> {
        let attempt = Attempt { action: action.into(), kind, ..Attempt::default() };
        catalogue
            .links(&attempt)
            .iter()
            .map(|link| (link.action.name.clone(), link.strength))
            .collect()
    }

    #[test]
    fn attempts_link_by_name_then_mention_then_kind() {
        let mut pods = Action::manual("restart_service", Kind::Restart, "");
        pods.aliases = vec!["bounce the pods".into()];
        let catalogue = Catalogue::new(vec![pods, Action::manual("restart_db", Kind::Restart, "")]);
        let only = |name: &str, strength| vec![(name.to_owned(), strength)];
        assert_eq!(
            links(&catalogue, "restart_db", Kind::Restart),
            only("restart_db", LinkStrength::Name)
        );
        assert_eq!(
            links(&catalogue, "Bounced pods", Kind::Other),
            only("restart_service", LinkStrength::Name)
        );
        assert_eq!(
            links(&catalogue, "bounced the web pods twice", Kind::Other),
            only("restart_service", LinkStrength::Mention)
        );
        let by_kind = links(&catalogue, "restart_service_v1", Kind::Other);
        assert_eq!(by_kind.iter().map(|link| link.1).collect::<Vec<_>>(), [LinkStrength::Kind; 2]);
        assert_eq!(links(&catalogue, "rang the vendor", Kind::Other), []);
    }

    #[test]
    fn a_verb_links_whether_it_is_written_as_one_word_or_two() {
        let catalogue = Catalogue::new(
            ["rollback", "fail_over"].map(|name| Action::manual(name, Kind::Other, "")).into(),
        );
        assert_eq!(
            links(&catalogue, "rolled back the release", Kind::Other),
            [("rollback".into(), LinkStrength::Mention)]
        );
        assert_eq!(
            links(&catalogue, "failover", Kind::Other),
            [("fail_over".into(), LinkStrength::Name)]
        );
    }

    #[test]
    fn everyday_words_reach_the_built_in_steps() {
        let catalogue = Catalogue::new(Vec::new());
        assert_eq!(catalogue.find("reboot").unwrap().name, "restart");
        assert_eq!(catalogue.require("clear the cache", "").unwrap().name, "flush_cache");
        assert!(catalogue.require("clear_cache_v2", "").is_err());
        assert_eq!(
            links(&catalogue, "rolled back the release", Kind::Other),
            [("rollback".into(), LinkStrength::Mention)]
        );
        assert_eq!(
            links(&catalogue, "did the usual", Kind::Scale),
            [("scale".into(), LinkStrength::Kind)]
        );
    }
}
