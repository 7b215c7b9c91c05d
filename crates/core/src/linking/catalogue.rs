//! The allowlist of actions, and the names that each goes by.

use crate::{
    domain::{Action, Kind, words},
    error::{Error, Result},
    lexicon::{self, remedies},
    sorting::Sorting,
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

    /// It goes by its exact name alone: words that mention its steps are about those.
    pub(super) fn add_learned(&mut self, sequence: Action) {
        self.actions.push(sequence);
        self.phrases.push(Vec::new());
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
            .then(|| self.kind_of(text))
            .filter(|kind| *kind != Kind::Other);
        let Some(action) = self.find(text).or_else(|| self.find(kind?.as_str())) else {
            let mut names: Vec<_> =
                self.actions.iter().map(|action| action.name.as_str()).collect();
            names.order_by_key(|name| strsim::levenshtein(name, &words::excerpt(text, 80)));
            names.truncate(5);
            return Err(Error::usage(format!("no action is named {:?}", words::excerpt(text, 60)))
                .hint(format!("the nearest are {}", names.join(", "))));
        };
        if !action.applies_to(service) {
            return Err(Error::usage(format!(
                "{} is only for {}",
                action.name,
                action
                    .parts()
                    .iter()
                    .chain([action])
                    .rfind(|one| !one.services.is_empty())
                    .map(|one| one.services.join(", "))
                    .unwrap_or_default()
            ))
            .hint("pass one of them as --service"));
        }
        Ok(action)
    }

    /// Whether a stem can start the name of a step: any remedy, or one of these actions.
    pub(super) fn is_step(&self, stem: &str) -> bool {
        let mut phrases = self.phrases.iter().flatten();
        remedies::is_verb(stem)
            || phrases.any(|phrase| phrase.first().is_some_and(|first| first == stem))
    }

    /// The kind of what `text` says was done.
    pub fn kind_of(&self, text: &str) -> Kind {
        remedies::kind_of(&lexicon::affirmed(text, |stem| self.is_step(stem)))
    }

    pub(super) fn with_phrases(&self) -> impl Iterator<Item = (&Action, &[Vec<String>])> {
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
    Action { is_generic: true, ..Action::manual(kind.as_str(), kind, description) }
}
