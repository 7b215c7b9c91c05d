//! The alert that raised a page, from the title that its sender gives it by default.
//!
//! Alertmanager and Grafana write `[FIRING:1] GROUP VALUES (OTHER VALUES)`. The name is the first
//! value of one of the two lists, and may have spaces, so nothing marks its end: in
//! `[FIRING:1] Disk full Ops (db-1)`, `Ops` is a folder. Today's alert settles that.

use super::{
    difference::english::{is_trouble, root, side},
    signature,
    tokens::humps,
};
use crate::{
    domain::{Description, Labels, words::fold},
    lexicon::text::{self, patterns},
};

const LONGEST_TITLE: usize = 1_000;
const MOST_WORDS_IN_A_NAME: usize = 16;
/// What a pager, a tracker or a mail client puts in front: `[#812] `, `Fwd: `, `[P1] `, an emoji.
const PREFIXES: &str = r"^(?:[^a-z0-9\[]{0,4}(?:\[[^\]]+\]|[a-z0-9#-]+:))*?[^a-z0-9\[]{0,4}";

patterns! {
    GROUP = format!(r"{PREFIXES}\[(?:firing(?:: ?\d+)?(?:, ?resolved:\d+)?|resolved(?::\d+)?)\]:? *
        (?<values>.+)");
    DATADOG = format!(r"{PREFIXES}\[(?<transition>(?:re-)?(?:triggered|warn|no data|recovered)|renotify)
        (?: on \{{(?<scope>[^}}]*)\}})?\] *(?<name>.+?)(?: on (?<tags>[a-z][^ :]*:[^ ]+(?: [^ :]+:[^ ]+)*))?$");
    /// Grafana's legacy alerts, CloudWatch and Azure Monitor.
    NAMED = format!(r#"{PREFIXES}(?:\[alerting\] (.+)|(?:alarm|ok): "(.+)" in [a-z]
        |(?:fired|resolved): ?sev\d azure monitor alert (.+) on [^ ]+ \()"#);
    ZABBIX = r"^(?:(?<resolved>resolved(?: in [^:]{1,30})?)|problem|updated problem(?: in [^:]{1,30})?)
        : (?<name>.+)";
}

/// What the title of a Datadog event says.
pub struct Monitor<'a> {
    pub name: &'a str,
    pub transition: &'a str,
    /// The tags of the group that fired.
    pub scope: &'a str,
}

pub fn monitor(title: &str) -> Option<Monitor<'_>> {
    let parts = DATADOG.captures(first_line(title))?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    let scope = part("scope").or(part("tags")).unwrap_or_default();
    Some(Monitor { name: part("name")?, transition: part("transition")?, scope })
}

/// What the subject of a Zabbix message says.
pub struct Problem<'a> {
    pub name: &'a str,
    pub is_resolved: bool,
}

pub fn problem(subject: &str) -> Option<Problem<'_>> {
    let parts = ZABBIX.captures(first_line(subject))?;
    Some(Problem {
        name: parts.name("name")?.as_str(),
        is_resolved: parts.name("resolved").is_some(),
    })
}

/// The alert field, or else the name in a page's title where that leaves no doubt. A wrong one
/// would keep the page from ever being `same` as its own alert.
pub fn alert_of<'a>(d: &Description<'a>) -> Option<&'a str> {
    Some(d.alert).filter(|alert| !alert.is_empty()).or_else(|| titles(d).find_map(certain_name))
}

pub fn is_one(d: &Description) -> bool {
    titles(d).any(|title| group_values(title).is_some() || certain_name(title).is_some())
}

pub(super) fn possible_names<'a>(d: &Description<'a>) -> impl Iterator<Item = &'a str> {
    titles(d).flat_map(readings).map(|reading| reading.name)
}

/// Whether the title has this alert's name, and what follows shows that the name ends there.
pub fn was_raised_by(d: &Description, alert: &str, labels: &Labels) -> bool {
    let is_from_its_title = || titles(d).find_map(certain_name) == Some(d.alert);
    if alert.is_empty() || !d.alert.is_empty() && !is_from_its_title() {
        return false;
    }
    let starts_with_a_label = |rest: &str| {
        labels.values().filter(|value| !value.is_empty()).any(|value| {
            rest.strip_prefix(value).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        })
    };
    let ends_there = |Reading { name, rest }: &Reading| {
        rest.is_empty() || is_identifier(name) || starts_with_a_label(rest)
    };
    let mut names = titles(d).flat_map(readings).filter(ends_there);
    names.any(|reading| signature::of_alert(reading.name) == signature::of_alert(alert))
}

/// A name that a title may hold, and the values after it in the same list.
struct Reading<'a> {
    name: &'a str,
    rest: &'a str,
}

fn readings(title: &str) -> Vec<Reading<'_>> {
    let Some(values) = group_values(title) else {
        let name = (monitor(title).map(|monitor| monitor.name))
            .or_else(|| certain_name(title))
            .or_else(|| problem(title).map(|problem| problem.name));
        return Vec::from_iter(name.map(|name| Reading { name, rest: "" }));
    };
    let (group, others) = lists(values);
    // A template of the user's own may have the name anywhere.
    let identifiers = values.split(' ').map(bare).filter(|word| is_identifier(word));
    let identifiers = identifiers.take(MOST_WORDS_IN_A_NAME).map(|name| Reading { name, rest: "" });
    openings(group).chain(openings(others)).chain(identifiers).collect()
}

/// The first word, the first two, and so on.
fn openings(list: &str) -> impl Iterator<Item = Reading<'_>> {
    let ends = list.match_indices(' ').map(|(at, _)| at).chain([list.len()]);
    let reading = |end| Reading {
        name: text::before(list, end).trim_end_matches([':', ',']),
        rest: text::after(list, end).trim_start(),
    };
    ends.take(MOST_WORDS_IN_A_NAME).map(reading).filter(|reading| !reading.name.is_empty())
}

fn certain_name(title: &str) -> Option<&str> {
    if let Some(values) = group_values(title) {
        let (group, others) = lists(values);
        // A route that groups by namespace or cluster alone leaves the name among the others.
        let is_elsewhere = !group.contains(char::is_uppercase) && !group.contains([' ', '_']);
        let list = if is_elsewhere && !is_identifier(group) { others } else { group };
        let word = bare(list.split(' ').next()?);
        return (is_rule_name(word) || word == group && is_identifier(word)).then_some(word);
    }
    if let Some(parts) = NAMED.captures(title) {
        return parts.iter().skip(1).flatten().next().map(|name| name.as_str());
    }
    // People write `[Recovered]` and `[Warn]` in front of their own words too.
    let monitor = monitor(title)?;
    (fold(monitor.transition).ends_with("triggered") || !monitor.scope.is_empty())
        .then_some(monitor.name)
}

fn titles<'a>(d: &Description<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    [d.title, d.symptoms].into_iter().map(first_line).filter(|line| line.contains(['[', ':']))
}

fn first_line(text: &str) -> &str {
    text::clip(text.trim_start(), LONGEST_TITLE).lines().next().unwrap_or_default().trim_end()
}

fn group_values(title: &str) -> Option<&str> {
    Some(GROUP.captures(title)?.name("values")?.as_str())
}

/// The values of the group's labels, and those of the others. A pager may have cut the title short.
fn lists(values: &str) -> (&str, &str) {
    let opens = values.rfind('(').filter(|_| values.ends_with(')') || !values.contains(')'));
    let Some(at) = opens else { return (values, "") };
    (text::before(values, at).trim_end(), text::after(values, at + 1).trim_end_matches(')'))
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// `RedisDown` or `disk_full`: a word that would not stand in a title by chance.
fn is_identifier(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && word.starts_with(char::is_alphabetic)
        && (word.contains('_') || humps(word).nth(1).is_some())
}

/// `KubeJobFailed` or `RedisDown`, as against `PostgreSQL`, which may begin a longer name.
fn is_rule_name(word: &str) -> bool {
    let names_a_state = humps(word).any(|hump| {
        let root = root(&fold(hump));
        is_trouble(&root) || side(&root).is_some()
    });
    is_identifier(word) && (humps(word).nth(2).is_some() || names_a_state)
}

#[cfg(test)]
mod tests {
    use proptest::{
        prelude::*,
        test_runner::{Config, RngSeed},
    };

    use super::*;

    fn titled(title: &str) -> Description<'_> {
        Description { title, ..Description::default() }
    }

    #[test]
    fn a_title_names_its_alert_only_where_that_is_certain() {
        for (title, name) in [
            ("[FIRING:1] QueueConsumerStalled shop (mail page)", Some("QueueConsumerStalled")),
            ("[#31] [FIRING:12] RedisDown cache", Some("RedisDown")),
            ("[Prometheus]: [FIRING:2, RESOLVED:1] ApiLatency (eu)", Some("ApiLatency")),
            ("🔥 [RESOLVED] disk_full", Some("disk_full")),
            ("[FIRING:1] shop (KubeJobFailed rollup warn", Some("KubeJobFailed")),
            ("[FIRING:1]  (KubeJobFailed rollup)", Some("KubeJobFailed")),
            ("[P2] [Triggered on {host:db-1}] [prod] Disk is full", Some("[prod] Disk is full")),
            ("[Re-Triggered] Lag on replica on env:prod,host:db-1", Some("Lag on replica")),
            ("[Alerting] Queue is long", Some("Queue is long")),
            ("ALARM: \"orders-5xx\" in EU (Ireland)", Some("orders-5xx")),
            ("Fired:Sev1 Azure Monitor Alert Slow cart on cart-eu ( sites )", Some("Slow cart")),
            ("[FIRING:1] PostgreSQL replica lags Databases (db-2)", None),
            ("[FIRING:1] Disk full Ops (CrashLoopBackOff)", None),
            ("[RESOLVED] GitHub sign-in outage", None),
            ("[Recovered] payments after the flood", None),
            ("Problem: nobody can log in", None),
            ("The database is slow, and we saw [FIRING:1] RedisDown", None),
        ] {
            assert_eq!(alert_of(&titled(title)), name, "{title}");
        }
    }

    #[test]
    fn todays_labels_show_where_a_name_with_spaces_ends() {
        let labels = Labels::from([("grafana_folder".into(), "Data team".into())]);
        for (title, alert, is_its_page) in [
            ("[FIRING:1] High CPU Data team (db-1)", "High CPU", true),
            ("[FIRING:1] High CPU (db-1)", "High CPU", true),
            ("[FIRING:1] Memory (copy) Data team (db-1)", "Memory (copy)", true),
            ("[FIRING:1] eu prod (ApiLatency page)", "ApiLatency", true),
            ("[FIRING:1] MyTeamName (ApiLatency page)", "ApiLatency", true),
            ("Problem: Disk is full on db-1", "Disk is full on db-2", true),
            ("[FIRING:1] High CPU steal Data team (db-1)", "High CPU", false),
            ("[FIRING:1] Memory (copy) Data team (db-1)", "Memory", false),
            ("[FIRING:1] ApiLatencyBudget (eu)", "ApiLatency", false),
            ("High CPU Data team", "High CPU", false),
        ] {
            assert_eq!(was_raised_by(&titled(title), alert, &labels), is_its_page, "{title}");
        }
    }

    proptest! {
        #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_default_title_is_tied_to_its_alert(
            name in "[A-Z][a-z]{2,8}( [a-zé語]{2,8}){0,5}",
            folder in "[A-Za-z]{1,8}( [a-z]{1,5})?",
            others in "[a-z0-9:/. -]{0,40}",
        ) {
            let title = format!("[FIRING:3] {name} {folder} ({others})");
            let labels = Labels::from([("grafana_folder".into(), folder)]);
            prop_assert!(was_raised_by(&titled(&title), &name, &labels));
            prop_assert!(possible_names(&titled(&title)).any(|possible| possible == name));
        }

        #[test]
        fn any_name_is_part_of_its_title(start in "\\[(FIRING:1|Triggered|Alerting)\\]", rest in "[ ()a-cA-C_:é語{}]{0,30}") {
            let title = format!("{start}{rest}");
            for name in possible_names(&titled(&title)).chain(alert_of(&titled(&title))) {
                prop_assert!(!name.is_empty() && rest.contains(name));
            }
        }
    }
}
