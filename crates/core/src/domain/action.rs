//! An action of the catalogue: the only kind of thing that faildna runs.

use std::{collections::BTreeMap, time::Duration};

use serde::Deserialize;

use super::{CommandTemplate, Kind, Labels, Param, Params, same_service, scrub::REDACTED, words};
use crate::error::{Error, Result};

/// Unless an action says otherwise.
pub const HOLD_FOR: Duration = Duration::from_secs(2 * 3600);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    #[default]
    #[serde(alias = "normal", alias = "medium")]
    Low,
    /// Runs only after a person types its name.
    High,
}

#[derive(Debug, Clone)]
pub struct Action {
    pub name: String,
    pub description: String,
    pub kind: Kind,
    pub aliases: Vec<String>,
    /// Empty unless it is a sequence, which runs these in place of a command of its own.
    pub steps: Vec<Action>,
    /// Absent for a manual step.
    pub run: Option<CommandTemplate>,
    pub verify: Option<CommandTemplate>,
    pub undo: Option<CommandTemplate>,
    pub timeout: Duration,
    pub verify_for: Duration,
    /// How long `verify` has to keep passing.
    pub steady_for: Option<Duration>,
    pub hold_for: Duration,
    pub depends_on: Vec<String>,
    /// It can help only if one of these signs is yes. Empty if that is not known.
    pub treats: Vec<String>,
    /// It is unlikely to help while one of these signs is yes.
    pub unless: Vec<String>,
    /// Empty for every service.
    pub services: Vec<String>,
    pub risk: Risk,
    pub params: BTreeMap<String, Param>,
    /// A built-in step, which stands for any action of its kind.
    pub is_generic: bool,
}

impl Action {
    /// A manual step with every default.
    pub fn manual(name: &str, kind: Kind, description: &str) -> Self {
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            kind,
            aliases: Vec::new(),
            steps: Vec::new(),
            run: None,
            verify: None,
            undo: None,
            timeout: Duration::from_secs(60),
            verify_for: Duration::from_secs(60),
            steady_for: None,
            hold_for: HOLD_FOR,
            depends_on: Vec::new(),
            treats: Vec::new(),
            unless: Vec::new(),
            services: Vec::new(),
            risk: Risk::Low,
            params: BTreeMap::new(),
            is_generic: false,
        }
    }

    pub fn applies_to(&self, service: &str) -> bool {
        (self.services.is_empty() || self.services.iter().any(|own| same_service(own, service)))
            && self.steps.iter().all(|step| step.applies_to(service))
    }

    /// The given parameters, checked against their types. Some may still be missing.
    pub fn check_params(&self, given: &Params) -> Result<Params> {
        let check = |(name, value): (&String, &String)| {
            let param = self.params.get(name).ok_or_else(|| {
                let declared: Vec<_> = self.params.keys().map(String::as_str).collect();
                let takes =
                    if declared.is_empty() { "none".to_owned() } else { declared.join(", ") };
                Error::usage(format!("{} has no parameter {name:?}", self.name))
                    .hint(format!("it takes {takes}"))
            })?;
            let value = param.accepts.check(value).map_err(|why| Error::usage(why).at(name))?;
            Ok((name.clone(), value))
        };
        given.iter().map(check).collect()
    }

    /// The parameters that an alert's labels give valid values for. A port is left off if need be,
    /// because Prometheus writes an instance as `web-9:9100`.
    pub fn params_from(&self, labels: &Labels) -> Params {
        let value = |(name, param): (&String, &Param)| {
            let label = labels.get(param.from.as_ref()?)?;
            let host = label.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
            let mut forms = [label.as_str()].into_iter().chain(host.map(|(host, _)| host));
            Some((name.clone(), forms.find_map(|form| param.accepts.check(form).ok())?))
        };
        self.params.iter().filter_map(value).collect()
    }

    /// Whether two values of a parameter are known to differ: `050` is `50`, and a redacted one
    /// may be anything.
    pub fn differ(&self, name: &str, one: &str, other: &str) -> bool {
        let plain = |value: &str| {
            let checked = self.params.get(name).and_then(|param| param.accepts.check(value).ok());
            words::fold(checked.as_deref().unwrap_or(value).trim())
        };
        plain(one) != plain(other)
            && [one, other].iter().all(|value| !value.is_empty() && !value.contains(REDACTED))
    }

    /// `params` and the default of each one that it lacks.
    pub fn with_defaults(&self, params: &Params) -> Params {
        let defaults = self
            .params
            .iter()
            .filter_map(|(name, param)| Some((name.clone(), param.default.clone()?)));
        defaults.chain(params.clone()).collect()
    }
}
