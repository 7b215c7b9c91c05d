//! Whether each action has its programs and its environment.

use std::collections::BTreeSet;

use super::{App, Finding};
use crate::{
    domain::{Action, words},
    error::Error,
    exec::is_installed,
};

impl App {
    pub(super) fn diagnose_actions(&self) -> Vec<Finding> {
        let catalogue = &self.config.catalogue;
        if catalogue.is_built_in() {
            return vec![Finding::of(
                "actions",
                Ok("none configured, so the built-in manual steps apply".to_owned()),
            )];
        }
        let mut findings: Vec<_> =
            catalogue.actions().iter().flat_map(|action| self.diagnose_action(action)).collect();
        if findings.is_empty() {
            findings.push(Finding::of(
                "actions",
                Ok(format!(
                    "{}, with every program installed",
                    words::count(catalogue.actions().len(), "action")
                )),
            ));
        }
        findings
    }

    fn diagnose_action(&self, action: &Action) -> Vec<Finding> {
        let commands = || [&action.run, &action.verify, &action.undo].into_iter().flatten();
        let programs: BTreeSet<_> =
            commands().filter_map(|command| command.written().into_iter().next()).collect();
        let missing = programs.into_iter().filter(|program| {
            !program.contains('{') && !is_installed(program, self.config.command_dir())
        });
        let failed = |program| {
            Err(Error::new(format!("{}: {program} is not installed", action.name))
                .hint("install it, or give its full path"))
        };
        let mut findings: Vec<_> =
            missing.map(|program| Finding::of("actions", failed(program))).collect();
        let probes = &self.config.probes;
        let is_configured = |key: &str| {
            std::iter::once("")
                .chain(probes.services())
                .any(|service| probes.of(service).contains_key(key))
        };
        let keys = commands()
            .flat_map(|command| command.environment_keys())
            .chain(action.depends_on.iter().map(String::as_str));
        for key in keys.filter(|key| !is_configured(key)).collect::<BTreeSet<_>>() {
            let message = format!("{} needs {key}, which is not configured", action.name);
            findings.push(Finding::warning(
                "actions",
                message,
                format!("add it under [environment], or always pass --env {key}=VALUE"),
            ));
        }
        findings
    }
}
