//! Plays steps through the binary, and keeps its own list of the failures that must stand.

use std::collections::BTreeSet;

use proptest::sample::Index;
use serde_json::{Value, json};

use super::steps::{Edit, Place, Step};
use crate::{
    support::{SYMPTOMS, Sandbox, dashscope::DashScope, proxy::Proxy},
    team::Team,
};

pub const PROBLEMS: [&str; 2] = [SYMPTOMS, "thumbnail uploads stall, the scratch disk is full"];
pub const SERVICES: [&str; 2] = ["checkout", "media"];
/// With their kinds.
pub const ACTIONS: [(&str, &str); 3] =
    [("restart_app", "restart"), ("restart_proxy", "restart"), ("roll_back", "rollback")];
pub const DOCUMENTS: usize = 2;

/// `mark` is in the attempt's note, which is how a retraction finds it again.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Failure {
    place: Place,
    action: usize,
    mark: String,
}

#[derive(Default)]
struct Document {
    place: Place,
    /// Action, outcome and mark.
    attempts: Vec<(usize, &'static str, String)>,
}

pub struct Host {
    pub sandbox: Sandbox,
    /// For each action that has been renamed, whether it has its old name as an alias.
    renamed: [Option<bool>; ACTIONS.len()],
    /// Those that it has written itself.
    failures: BTreeSet<Failure>,
    documents: [Document; DOCUMENTS],
}

impl Host {
    fn new(sandbox: Sandbox) -> Self {
        Self {
            sandbox,
            renamed: Default::default(),
            failures: BTreeSet::new(),
            documents: Default::default(),
        }
    }

    pub fn name_of(&self, action: usize) -> String {
        match self.renamed[action] {
            Some(_) => format!("step_{}", ["one", "two", "three"][action]),
            None => ACTIONS[action].0.to_owned(),
        }
    }

    fn configure(&self, team: &Team) {
        let section = |(at, (first_name, kind)): (usize, &(&str, &str))| {
            let aliases = Vec::from_iter((self.renamed[at] == Some(true)).then_some(first_name));
            let name = self.name_of(at);
            format!(
                "[actions.{name}]\nkind = {kind:?}\naliases = {aliases:?}\nrun = ['touch', 'ran-{at}']\n"
            )
        };
        let actions: String = ACTIONS.iter().enumerate().map(section).collect();
        let rest = team.provider.cheap_embedding();
        self.sandbox.write(
            "config.toml",
            format!("database.timeout = '90s'\n[environment]\nzone = 'a'\n{actions}{rest}"),
        );
    }

    /// Each after its incident.
    fn attempts(&self) -> Vec<(Value, Value)> {
        let own = |incident: Value| {
            let attempts = incident["attempts"].as_array().cloned().unwrap_or_default();
            attempts.into_iter().map(move |attempt| (incident.clone(), attempt))
        };
        self.sandbox.export().into_iter().flat_map(own).collect()
    }
}

pub struct World<'a> {
    team: &'a Team,
    hosts: Vec<Host>,
    networks: Vec<Proxy>,
    /// The text of each attempt that was retracted.
    retracted: String,
    played: Vec<String>,
}

fn pick<T: Clone>(index: &Index, from: &[T]) -> Option<T> {
    (!from.is_empty()).then(|| index.get(from).clone())
}

fn is_failure(outcome: &str) -> bool {
    matches!(outcome, "failure" | "harmful")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl<'a> World<'a> {
    pub fn new(team: &'a Team) -> Self {
        team.sql("DROP SCHEMA IF EXISTS faildna CASCADE");
        let (sandboxes, networks): (Vec<_>, _) = (0..2).map(|_| team.member_behind_proxy()).unzip();
        let hosts: Vec<_> = sandboxes.into_iter().map(Host::new).collect();
        for host in &hosts {
            host.configure(team);
            host.sandbox.run(&["init"]).exits(0);
            host.sandbox.run(&["sync"]).exits(0);
        }
        Self { team, hosts, networks, retracted: String::new(), played: Vec::new() }
    }

    pub fn play(&mut self, host: usize, step: &Step) {
        self.played.push(format!("{host}: {step:?}"));
        self.take(host, step, format!("mark {}.", self.played.len()));
        let host = &self.hosts[host];
        self.assert_stand(host.failures.iter(), host);
    }

    fn take(&mut self, at: usize, step: &Step, mark: String) -> Option<()> {
        let host = &mut self.hosts[at];
        let incident = |index| Some(text(&pick(index, &host.sandbox.export())?["id"]).to_owned());
        match *step {
            Step::Record(place, action, outcome) => {
                let (symptoms, service, name) =
                    (PROBLEMS[place.0], SERVICES[place.1], host.name_of(action));
                host.sandbox
                    .run(&[
                        "record", symptoms, "-s", service, "-a", &name, "-o", outcome, "--note",
                        &mark,
                    ])
                    .exits(0);
                host.failures.extend(is_failure(outcome).then_some(Failure {
                    place,
                    action,
                    mark,
                }));
            }
            Step::Import(document, ref edit) => import(host, document, edit, mark),
            Step::Confirm(ref index, action, outcome) => confirm(host, index, action, outcome)?,
            Step::Retract(ref index) => {
                let (_, attempt) = pick(index, &host.attempts())?;
                let run =
                    host.sandbox.run(&["retract", text(&attempt["id"]), "--reason", "mended"]);
                run.exits(0);
                self.retracted += &attempt.to_string();
            }
            Step::Merge(ref from, ref into) => {
                host.sandbox.run(&["merge", &incident(from)?, &incident(into)?]).exits(0);
            }
            Step::Close(ref index) => {
                drop(host.sandbox.run(&["close", &incident(index)?]).exits(0))
            }
            Step::ReimportExport => {
                let export = host.sandbox.export();
                export.first()?;
                host.sandbox.ingest(&export);
            }
            Step::Sync => {
                self.networks[at].mend();
                host.sandbox.run(&["sync"]).exits(0);
            }
            Step::Disconnect => self.networks[at].cut_after(0),
            Step::Rename(action, has_alias) => {
                host.renamed[action] = Some(has_alias);
                host.configure(self.team);
            }
        }
        Some(())
    }

    pub fn synced(&self) -> &[Host] {
        for (host, network) in self.hosts.iter().zip(&self.networks).cycle().take(3) {
            network.mend();
            host.sandbox.run(&["sync"]).exits(0);
        }
        &self.hosts
    }

    pub fn restored_from_export(&self) -> Host {
        let host = Host::new(DashScope::host(""));
        host.configure(self.team);
        host.sandbox.ingest(&self.hosts[0].sandbox.export());
        host
    }

    pub fn assert_all_failures_stand(&self, on: &Host) {
        self.assert_stand(self.hosts.iter().flat_map(|host| &host.failures), on);
    }

    fn assert_stand<'f>(&self, failures: impl Iterator<Item = &'f Failure>, host: &Host) {
        let standing: Vec<_> =
            failures.filter(|failure| !self.retracted.contains(&failure.mark)).collect();
        for place in standing.iter().map(|failure| failure.place).collect::<BTreeSet<_>>() {
            let report = host
                .sandbox
                .run(&["recall", PROBLEMS[place.0], "-s", SERVICES[place.1], "--json"])
                .json();
            for failure in standing.iter().filter(|failure| failure.place == place) {
                assert_eq!(
                    report["actions"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .find(|one| one["name"] == host.name_of(failure.action))
                        .unwrap()["offered"],
                    false,
                    "{failure:?} is lost after\n{}\n{}",
                    self.played.join("\n"),
                    host.sandbox.run(&["export"]).stdout,
                );
            }
        }
    }
}

fn import(host: &mut Host, number: usize, edit: &Edit, mark: String) {
    let Document { place, attempts } = &mut host.documents[number];
    match *edit {
        Edit::Add(action, outcome) => attempts.push((action, outcome, mark)),
        Edit::Move(to) => *place = to,
        _ if attempts.is_empty() => {}
        Edit::Rewrite(ref index, action, outcome) => {
            let attempt = index.get_mut(attempts);
            (attempt.0, attempt.1) = (action, outcome);
        }
        Edit::Delete(ref index) => drop(attempts.remove(index.index(attempts.len()))),
    }
    let told = attempts.iter().map(|(action, outcome, mark)| json!({"action": ACTIONS[*action].0, "outcome": outcome, "note": mark}));
    host.sandbox.ingest(&[json!({
        "id": format!("DOC-{number}"), "symptoms": PROBLEMS[place.0], "service": SERVICES[place.1],
        "started_at": "2026-03-01", "environment": {"zone": "a"}, "attempts": told.collect::<Vec<_>>(),
    })]);
    for (action, _, mark) in attempts.iter().filter(|(_, outcome, _)| is_failure(outcome)) {
        host.failures.insert(Failure { place: *place, action: *action, mark: mark.clone() });
    }
}

fn confirm(host: &mut Host, index: &Index, action: Option<usize>, outcome: &str) -> Option<()> {
    let (incident, attempt) = pick(index, &host.attempts())?;
    let name = action.map(|action| host.name_of(action));
    let mut args = vec!["confirm", text(&attempt["id"]), "--outcome", outcome];
    args.extend(name.iter().flat_map(|name| ["--action", name]));
    let run = host.sandbox.run(&args);
    assert!([0, 2].contains(&run.code), "{}", run.stderr);
    if run.code == 0 && is_failure(outcome) && attempt["retracted"].is_null() {
        let own = attempt["service"].as_str().unwrap_or(text(&incident["service"]));
        host.failures.insert(Failure {
            place: (
                PROBLEMS.iter().position(|one| incident["symptoms"] == *one)?,
                SERVICES.iter().position(|one| *one == own)?,
            ),
            action: action.or(ACTIONS.iter().position(|(name, _)| attempt["action"] == *name))?,
            mark: text(&attempt["id"]).to_owned(),
        });
    }
    Some(())
}
