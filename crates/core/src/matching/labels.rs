//! What an alert is about, by its labels. Its name alone does not say: one rule watches every
//! workload of a cluster, and Grafana gives every rule that loses its data the same name.

use super::difference::{Differences, family, paths, port, ports_agree};
use crate::domain::{
    Difference, Environment, Labels,
    words::{fold, holds},
};

/// Programs that measure other things, and put their own name into `service`, `job` and `pod`.
const EXPORTERS: [&str; 8] = [
    "kube-state-metrics",
    "exporter",
    "kubelet",
    "cadvisor",
    "kube-rbac-proxy",
    "pushgateway",
    "blackbox",
    "otel-collector",
];
/// An exporter that is named after one of these measures a host, or anything at all.
const GENERAL_EXPORTERS: [&str; 9] =
    ["node", "windows", "process", "systemd", "snmp", "jmx", "cloudwatch", "stackdriver", "sql"];
/// An exporter that is named after one of these stands beside the one server that it measures.
const MEASURED_SERVERS: [&str; 14] = [
    "postgres",
    "postgresql",
    "pgbouncer",
    "mysql",
    "mysqld",
    "mongodb",
    "redis",
    "memcached",
    "kafka",
    "rabbitmq",
    "elasticsearch",
    "nginx",
    "haproxy",
    "apache",
];
/// From the most telling to the least.
const WORKLOADS: [&str; 9] = [
    "workload",
    "deployment",
    "statefulset",
    "daemonset",
    "cronjob",
    "horizontalpodautoscaler",
    "job_name",
    "pod",
    "container",
];
/// With the workload, they tell one problem from the next.
const IDENTIFYING: [&str; 5] =
    ["rulename", "namespace", "persistentvolumeclaim", "mountpoint", "resource_name"];
/// They change between firings of one problem, or are compared as the environment.
const PASSING: [&str; 24] = [
    "alertname",
    "alertstate",
    "severity",
    "priority",
    "team",
    "prometheus",
    "prometheus_replica",
    "monitor",
    "grafana_folder",
    "ref_id",
    "uid",
    "id",
    "device",
    "image",
    "cluster",
    "environment",
    "env",
    "region",
    "zone",
    "fstype",
    "availability-zone",
    "container_id",
    "image_tag",
    "git.commit.sha",
];
const STAND_INS: [&str; 2] = ["DatasourceNoData", "DatasourceError"];

pub fn is_exporter(name: &str) -> bool {
    let name = fold(name).replace('_', "-");
    EXPORTERS.iter().any(|exporter| name.contains(exporter))
}

/// The service that an exporter's name stands for: `cart-redis` for `cart-redis-exporter`, and
/// none for `node-exporter`. One such as `invoice-exporter` may be a service in its own right.
pub fn service_behind(exporter: &str) -> Option<String> {
    let name = fold(exporter).replace('_', "-");
    let (before, _) = name.split_once("exporter")?;
    let words: Vec<_> = before.split('-').filter(|w| !w.is_empty() && *w != "prometheus").collect();
    match words.last() {
        Some(last) if MEASURED_SERVERS.contains(last) => Some(words.join("-")),
        Some(last) if GENERAL_EXPORTERS.contains(last) || is_exporter(last) => None,
        _ => Some(exporter.to_owned()),
    }
}

/// Prometheus renames a label that collides with the exporter's own to `exported_NAME`.
fn label<'a>(labels: &'a Labels, name: &str) -> Option<&'a str> {
    let values = [labels.get(&format!("exported_{name}")), labels.get(name)];
    values
        .into_iter()
        .flatten()
        .map(|value| value.trim())
        .find(|value| !value.is_empty() && !is_exporter(value))
}

/// The Kubernetes workload that an alert is about.
pub fn workload(labels: &Labels) -> Option<String> {
    let named = label(labels, "service").filter(|_| labels.contains_key("exported_service"));
    named.map(str::to_owned).or_else(|| {
        WORKLOADS.iter().find_map(|name| match (*name, label(labels, name)?) {
            ("pod", pod) => Some(owner(pod)),
            ("job_name", job) => Some(without_number(job).to_owned()),
            (_, value) => Some(value.to_owned()),
        })
    })
}

fn without_number(name: &str) -> &str {
    name.rsplit_once('-')
        .filter(|(_, number)| number.parse::<u64>().is_ok())
        .map_or(name, |(start, _)| start)
}

/// A pod's name without what its controller added: `-0`, `-x2k4p` or `-6d8bdfd89d-x2k4p`.
fn owner(pod: &str) -> String {
    let is_random = |part: &str| {
        part.contains(char::is_numeric) || !part.contains(['a', 'e', 'i', 'o', 'u', 'y'])
    };
    let is_hash = |part: &str| {
        (4..=10).contains(&part.len()) && part.contains(char::is_numeric) && !is_numbered_word(part)
    };
    let parts: Vec<_> = pod.split('-').collect();
    match parts.as_slice() {
        [start @ .., hash, _] if !start.is_empty() && is_hash(hash) => start.join("-"),
        [start @ .., last] if !start.is_empty() && last.len() == 5 && is_random(last) => {
            start.join("-")
        }
        _ => without_number(pod).to_owned(),
    }
}

/// `redis7` and `oauth2`, as against `7d9f8b`.
fn is_numbered_word(part: &str) -> bool {
    let word = part.trim_end_matches(char::is_numeric);
    word.contains(['i', 'o', 'u'])
        || word.len() > 3 && word.contains(['a', 'e']) && !word.contains(char::is_numeric)
}

/// Equal for the firings of one rule that are one problem, as on several pods of a workload.
pub fn identity(labels: &Labels) -> Vec<Vec<String>> {
    let lasting = |name: &&str| match label(labels, name).unwrap_or_default() {
        rule if *name == "rulename" => vec![rule.to_owned()],
        path if path.starts_with('/') => paths(path).collect(),
        other => family(other),
    };
    let workload = family(&workload(labels).unwrap_or_default());
    IDENTIFYING.iter().map(lasting).chain([workload]).collect()
}

/// All that [`differences`] can tell apart.
pub(super) fn lasting(labels: &Labels) -> String {
    let one = |(name, value): (&String, &String)| {
        let (own, value) = (name.strip_prefix("exported_").unwrap_or(name), value.trim());
        let is_passing = PASSING.contains(&own) && !value.ends_with(".service")
            || ["pod", "job_name"].contains(&own);
        let told = match own {
            _ if is_passing => String::new(),
            _ if own == "rulename" || is_exact(own) => value.to_owned(),
            _ if value.starts_with('/') => paths(value).collect(),
            _ => format!("{:?}{:?}", family(value), port(value)),
        };
        format!("{name} {} {} {told}\n", value.is_empty(), is_exporter(value))
    };
    let workload = workload(labels).map(|workload| format!("{:?}", family(&workload)));
    labels.iter().map(one).chain(workload).collect()
}

/// Two of Grafana's rules, which share nothing but a stand-in name.
pub fn is_other_rule(then: &Labels, now: &Labels) -> bool {
    label(then, "rulename")
        .zip(label(now, "rulename"))
        .is_some_and(|(then, now)| fold(then) != fold(now))
}

/// Whether Grafana gave the alert this name, in place of its rule's.
pub fn is_stand_in(alert: &str) -> bool {
    STAND_INS.contains(&alert)
}

/// Whether a page's words lack the rule behind today's stand-in name.
pub fn lacks_the_rule(words: &str, now: &Labels) -> bool {
    label(now, "rulename").is_some_and(|rule| !holds(words, rule))
}

/// Where the labels of two firings differ. Those that give a key of `environment` are left to it.
pub fn differences(
    alert: &str,
    then: &Labels,
    now: &Labels,
    environment: &Environment,
) -> Differences {
    let difference = |what: &str, then: &str, now: &str| Difference {
        what: what.to_owned(),
        then: then.to_owned(),
        now: now.to_owned(),
    };
    let both = |name: &str| {
        label(then, name).zip(label(now, name)).filter(|_| !environment.contains_key(name))
    };
    let workloads =
        workload(then).zip(workload(now)).filter(|(then, now)| family(then) != family(now));
    let identifying = IDENTIFYING.iter().filter_map(|name| {
        let (then, now) = both(name)?;
        (differ(name, then, now) || *name == "rulename" && then != now)
            .then(|| difference(name, then, now))
    });
    let firm = workloads
        .map(|(then, now)| difference("workload", &then, &now))
        .into_iter()
        .chain(identifying)
        .next();
    let is_compared = |name: &&String| {
        (!PASSING.contains(&name.as_str())
            || now.get(*name).is_some_and(|id| id.ends_with(".service")))
            && !name.starts_with("__")
            && !["pod", "job_name"].iter().any(|own| name.ends_with(own))
    };
    let other = || {
        now.keys().filter(is_compared).find_map(|name| {
            both(name)
                .filter(|(then, now)| differ(name, then, now))
                .map(|(then, now)| difference(name, then, now))
        })
    };
    let unknown_rule = || {
        let rule = label(now, "rulename")
            .filter(|_| is_stand_in(alert) && label(then, "rulename").is_none())?;
        Some(difference("rulename", "unknown", rule))
    };
    Differences {
        is_firm: firm.is_some(),
        found: firm.or_else(other).or_else(unknown_rule).into_iter().collect(),
    }
}

/// Release 0.1 kept an alert's words and not its labels, so only its words can vouch for these.
pub fn unconfirmed_by(words: &str, now: &Labels) -> Option<Difference> {
    const THINGS: [&str; 8] = [
        "queue",
        "topic",
        "consumergroup",
        "table",
        "index",
        "datname",
        "mountpoint",
        "persistentvolumeclaim",
    ];
    let mut named = THINGS.iter().filter_map(|name| Some((*name, label(now, name)?)));
    let (what, now) = named.find(|(_, value)| !words.contains(value))?;
    Some(Difference { what: what.to_owned(), then: "unknown".to_owned(), now: now.to_owned() })
}

/// A page lists the values of its alert's labels, so it should name today's workload too.
pub fn unconfirmed_by_page(words: &str, now: &Labels) -> Option<Difference> {
    let unnamed = workload(now).filter(|workload| !holds(words, workload));
    let unknown = |now| Difference { what: "workload".to_owned(), then: "unknown".to_owned(), now };
    unnamed.map(unknown).or_else(|| unconfirmed_by(words, now))
}

fn is_exact(name: &str) -> bool {
    ["code", "status", "port"].iter().any(|exact| name.ends_with(exact))
}

fn differ(name: &str, then: &str, now: &str) -> bool {
    if is_exact(name) {
        return then != now;
    }
    if then.starts_with('/') {
        return paths(then).ne(paths(now));
    }
    // An address says nothing of what its host does.
    let [was, is] = [then, now].map(family);
    let ports = port(then).zip(port(now));
    !was.is_empty() && !is.is_empty() && was != is
        || ports.is_some_and(|(then, now)| !ports_agree(&then.to_string(), &now.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(pairs: &[(&str, &str)]) -> Labels {
        pairs.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
    }

    #[test]
    fn a_pod_is_known_by_its_owner() {
        for (pod, owner) in [
            ("cart-api-6d8bdfd89d-2s44x", "cart-api"),
            ("cart-5f7c9-abcde", "cart"),
            ("fluentd-x2k4p", "fluentd"),
            ("cache-redis-0", "cache-redis"),
            ("login-oauth2-proxy", "login-oauth2-proxy"),
            ("rollup-29011440-q9wzt", "rollup"),
        ] {
            assert_eq!(workload(&labels(&[("pod", pod)])).as_deref(), Some(owner));
        }
    }

    #[test]
    fn the_exporters_own_pod_is_no_workload() {
        let own =
            [("pod", "kube-state-metrics-6d8bd-2s44x"), ("container", "kube-rbac-proxy-main")];
        assert_eq!(workload(&labels(&own)), None);
        assert_eq!(
            workload(&labels(&[own[0], ("exported_pod", "cart-0")])).as_deref(),
            Some("cart")
        );
    }

    #[test]
    fn an_exporter_stands_for_its_server_or_for_nothing() {
        for (exporter, service) in [
            ("obs-kube-state-metrics", None),
            ("obs-prometheus-node-exporter", None),
            ("blackbox_exporter", None),
            ("prometheus-postgres-exporter", Some("postgres")),
            ("cart-redis-exporter", Some("cart-redis")),
            ("invoice-exporter", Some("invoice-exporter")),
        ] {
            assert_eq!(service_behind(exporter).as_deref(), service);
        }
    }

    #[test]
    fn another_host_or_severity_is_the_same_problem_and_another_queue_is_not() {
        let then = labels(&[("instance", "mq-1:9419"), ("severity", "warning"), ("queue", "mail")]);
        let found = |queue| {
            let now =
                labels(&[("instance", "mq-2:9419"), ("severity", "critical"), ("queue", queue)]);
            differences("QueueGrowing", &then, &now, &Environment::new()).found.len()
        };
        assert_eq!((found("mail"), found("invoices")), (0, 1));
    }
}
