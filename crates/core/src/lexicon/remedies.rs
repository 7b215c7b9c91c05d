//! Everyday words for each kind of action. They bind free text to the built-in catalogue.

use std::{collections::HashMap, sync::LazyLock};

use crate::domain::Kind;

/// Phrases that name a kind. Endings, articles and a few words in between do not matter.
pub fn aliases(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Restart => &["restart", "reboot", "bounce", "recycle", "relaunch", "power cycle"],
        Kind::Rollback => &[
            "rollback",
            "roll back",
            "revert",
            "downgrade",
            "back out",
            "undo",
            "undid",
            "change back",
            "switch back",
        ],
        Kind::Scale => &["scale", "resize", "upsize", "upscale"],
        Kind::RaiseLimit => &["raise limit"],
        Kind::Failover => {
            &["failover", "fail over", "switchover", "switch over", "cut over", "reroute"]
        }
        Kind::FlushCache => &["flush", "flushall", "flushdb"],
        Kind::FreeDisk => &["free disk"],
        Kind::Disable => &[
            "disable",
            "turn off",
            "switch off",
            "toggle off",
            "flip off",
            "shut off",
            "pause",
            "suspend",
            "deactivate",
            "kill switch",
        ],
        Kind::BlockTraffic => &[
            "block",
            "ban",
            "blocklist",
            "blacklist",
            "rate limit",
            "throttle",
            "shed",
            "load shed",
            "null route",
        ],
        Kind::ReplaceNode => &["drain", "cordon", "depool", "reimage", "reprovision"],
        Kind::KillWork => &["kill", "cull"],
        Kind::RotateCredentials => &["rotate", "revoke", "reissue", "renew"],
        Kind::Restore => &["restore"],
        Kind::ConfigChange => &["reconfigure", "set to", "config change", "configuration change"],
        Kind::DeployFix => &["hotfix", "patch", "fix forward", "roll forward"],
        Kind::Other => &[],
    }
}

const GROW: &str = "increase raise bump double triple quadruple grow grew expand extend boost";
const REMOVE: &str = "delete remove purge prune clean cleanup clear wipe drop";

/// Verbs whose object decides the kind: to delete a pod is to restart, to delete logs frees a disk.
/// Past forms stand beside the verbs whose stems they do not share, such as "added".
const PAIRS: &[(Kind, &[&str], &str)] = &[
    (Kind::Restart, &["delete kill recreate kick cycle"], "pod, container"),
    (Kind::Restart, &["redeploy"], "service, app, application, deployment, pod"),
    (Kind::Rollback, &["reverse"], "change, migration, deployment, release"),
    (Kind::Restart, &["reset cycle reload"], "vm, server, machine, instance, host, node, service"),
    (
        Kind::Rollback,
        &["deploy redeploy pin reinstall restore switch"],
        "previous, prior, old version, older, last good, known good, last known, earlier version",
    ),
    (
        Kind::Scale,
        &[GROW, "add added provision spawn spin spun"],
        "replica, node, node pool, nodepool, instance, capacity, worker, server, pod, consumer, \
         shard, partition, broker, machine, host, cluster size, autoscaling group, asg, fleet",
    ),
    (
        Kind::Scale,
        &["change upgrade switch move migrate"],
        "instance size, instance type, node type, larger, bigger, more powerful",
    ),
    (
        Kind::RaiseLimit,
        &[GROW, "lift lengthen enlarge"],
        "limit, rate limit, quota, timeout, pool, memory, ram, heap, cpu, max, maximum, ulimit, cap, \
         threshold, buffer, resource, iops, connection limit, file descriptor",
    ),
    (Kind::Failover, &["evacuate"], "region, zone, datacenter, data center, service"),
    (Kind::Failover, &["promote"], "replica, standby, secondary, follower, slave, primary"),
    (
        Kind::Failover,
        &[
            "shift direct redirect divert route move switch point repoint send sent steer migrate drain",
        ],
        "traffic, standby, secondary, another region, other region, new cluster, another cluster, fallback, \
         backup provider, backup server, backup site, backup link",
    ),
    (
        Kind::FlushCache,
        &[REMOVE, "invalidate reset bust empty evict"],
        "cache, cdn, memcached, varnish",
    ),
    (Kind::FreeDisk, &[REMOVE, "free freed reclaim"], "disk, space, storage"),
    (
        Kind::FreeDisk,
        &[REMOVE, "truncate rotate compress archive"],
        "log, wal, binlog, tmp, temp, temporary file, old file, old image, unused image, docker image, \
         old snapshot, old backup, old index, old indices, core dump",
    ),
    (Kind::FreeDisk, &["prune"], "image"),
    (Kind::FreeDisk, &[GROW, "resize add added enlarge"], "disk, volume, storage, pvc, filesystem"),
    (
        Kind::Scale,
        &["deploy launch create bring"],
        "more nodes, more replicas, more instances, more workers, more capacity",
    ),
    (Kind::Disable, &["scale"], "to 0, to zero"),
    (Kind::Disable, &["stop halt"], "cron, cronjob, feature, pipeline, scheduler, autoscaler"),
    (
        Kind::BlockTraffic,
        &["block deny drop filter reject"],
        "ip, bot, crawler, scraper, user agent, subnet, asn, offending, abusive, malicious",
    ),
    (Kind::BlockTraffic, &["add added apply enable deploy tighten"], "rate limit, waf, throttle"),
    (
        Kind::ReplaceNode,
        &[
            "replace recreate rebuild rebuilt terminate delete remove retire decommission swap rotate recycle",
        ],
        "node, host, instance, vm, machine, hardware",
    ),
    (Kind::ReplaceNode, &["replace swap"], "server, disk, drive"),
    (
        Kind::KillWork,
        &["kill cancel terminate abort stop"],
        "query, job, session, connection, process, transaction, task, backend, migration, backfill",
    ),
    (
        Kind::KillWork,
        &[REMOVE, "kill"],
        "job, queue, idle, user pod, stuck pod, pending pod, old pod, stale pod, orphaned pod, evicted pod, \
         pod stuck, all pod, lock file, stale lock, lockfile",
    ),
    (
        Kind::RotateCredentials,
        &[
            "rotate renew replace regenerate generate reset refresh update change issue upload install",
        ],
        "certificate, cert, credential, password, token, secret, api key, access key, signing key",
    ),
    (
        Kind::Restore,
        &["restore recover rebuild rebuilt"],
        "backup, snapshot, database, db, data, table, dump, record, file, point in time",
    ),
    (
        Kind::ConfigChange,
        &["change update correct fix adjust tune tweak edit modify set apply push"],
        "config, configuration, configmap, setting, parameter, flag, variable, dns, ttl, rule, \
         policy, annotation, label, permission, timeout, threshold, misconfiguration, security group",
    ),
    (
        Kind::ConfigChange,
        &["add added remove delete"],
        "config, configuration, setting, rule, annotation, label, permission, dns record, env var",
    ),
    (
        Kind::ConfigChange,
        &["lower reduce decrease"],
        "limit, timeout, concurrency, batch size, ttl, threshold, pool, interval, retention",
    ),
    (
        Kind::DeployFix,
        &["deploy redeploy ship release push merge apply roll publish land"],
        "fix, bugfix, hotfix, patch, new version, new release, new image, new build",
    ),
    (Kind::DeployFix, &["fix correct"], "bug, code, leak, regression, vulnerability"),
    (
        Kind::DeployFix,
        &["upgrade update bump"],
        "version, library, package, dependency, code, chart, image",
    ),
    (Kind::Rollback, &["deploy merge push apply ship release"], "revert, rollback"),
];

/// How far from its verb an object may stand, in words.
const REACH: usize = 6;
/// And the second word of an alias: "rolled the bad release back".
const ALIAS_REACH: usize = 3;

/// What can follow a verb's stem, and the kind that it then has.
#[derive(Default)]
struct Verb {
    alone: Option<Kind>,
    particles: Vec<(String, Kind)>,
    /// Indexes into [`PAIRS`].
    pairs: Vec<usize>,
}

struct Lexicon {
    verbs: HashMap<String, Verb>,
    objects: Vec<(Kind, Vec<Vec<String>>)>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut verbs: HashMap<String, Verb> = HashMap::new();
    for kind in Kind::ALL {
        for alias in aliases(kind) {
            let mut stems = super::stems(alias).into_iter();
            let verb = verbs.entry(stems.next().unwrap_or_default()).or_default();
            match stems.next() {
                Some(particle) => verb.particles.push((particle, kind)),
                None => verb.alone = Some(kind),
            }
        }
    }
    let mut objects = Vec::new();
    for (index, (kind, lists, nouns)) in PAIRS.iter().copied().enumerate() {
        for stem in lists.iter().flat_map(|list| super::stems(list)) {
            verbs.entry(stem).or_default().pairs.push(index);
        }
        objects.push((kind, nouns.split(", ").map(super::stems).collect()));
    }
    Lexicon { verbs, objects }
});

/// A remedy named in a run of stems. The numbers are places in that run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mention {
    pub kind: Kind,
    pub verb: usize,
    /// The last word of the object or particle that decided the kind, if one did.
    pub object: Option<usize>,
}

/// Whether a remedy can start with this stem.
pub fn is_verb(stem: &str) -> bool {
    LEXICON.verbs.contains_key(stem)
}

/// The remedy whose verb is at `at`, if there is one.
pub fn mention_at(stems: &[String], at: usize) -> Option<Mention> {
    let verb = LEXICON.verbs.get(stems.get(at)?)?;
    let found = |kind, object| Mention { kind, verb: at, object };
    let is_remedy = |place: &usize| {
        stems
            .get(*place)
            .and_then(|stem| LEXICON.verbs.get(stem))
            .is_some_and(|v| v.alone.is_some())
    };
    let particle = |place: usize| {
        let (word, kind) =
            verb.particles.iter().find(|(word, _)| Some(word) == stems.get(place))?;
        // "Failed for over an hour" and "back to out of memory" name nothing.
        let is_loose = matches!(word.as_str(), "back" | "off" | "to");
        (is_loose || place == at + 1).then(|| found(*kind, Some(place)))
    };
    let object = |place: usize| {
        let rest = stems.get(place..)?;
        let lists = verb.pairs.iter().filter_map(|index| LEXICON.objects.get(*index));
        let fitting = lists.flat_map(|(kind, nouns)| {
            nouns.iter().filter(|noun| rest.starts_with(noun)).map(move |noun| (*kind, noun.len()))
        });
        let (kind, length) = fitting.min_by_key(|(_, length)| usize::MAX - length)?;
        Some(found(kind, Some(place + length - 1)))
            .filter(|_| !is_mere_location(stems, at, place, kind))
    };
    // In "pod memory limit" the last noun is the thing changed.
    let head = |first: Mention| {
        std::iter::successors(Some(first), |mention| object(mention.object? + 1)).take(REACH).last()
    };
    let following = |reach| at + 1..=at + reach;
    let mut particles = following(ALIAS_REACH + 1).take_while(|place| !is_remedy(place));
    particles
        .find_map(particle)
        .or_else(|| following(REACH).find_map(object).and_then(head))
        .or_else(|| {
            let nearest = (at.saturating_sub(REACH)..at).rev().find(|p| object(*p).is_some())?;
            let longer = object(nearest.saturating_sub(1)).filter(|m| m.object >= Some(nearest));
            longer.or_else(|| object(nearest)).filter(|mention| mention.object < Some(at))
        })
        .or_else(|| verb.alone.map(|kind| found(kind, None)))
}

/// "Deleted files on the node" replaces no node, and "added logging to the pods" scales nothing.
fn is_mere_location(stems: &[String], verb: usize, noun: usize, kind: Kind) -> bool {
    const AMOUNTS: &str = "larger bigger more two three four five six seven eight nine ten";
    let between = stems.get(verb + 1..=noun).unwrap_or_default();
    let is_amount = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            || AMOUNTS.split(' ').any(|amount| amount == word)
    };
    matches!(kind, Kind::Restart | Kind::ReplaceNode | Kind::Scale)
        && between
            .iter()
            .skip(1)
            .any(|word| matches!(word.as_str(), "on" | "in" | "from" | "to" | "for"))
        && !(kind == Kind::Scale && between.iter().any(|word| is_amount(word)))
}

/// The kinds that `action` names, the earliest mention first.
pub fn kinds_named(action: &str) -> Vec<Kind> {
    let stems = super::stems(&action.replace("re-", "re").replace("Re-", "re"));
    let mut kinds = Vec::new();
    let mut next = 0;
    for mention in (0..stems.len()).filter_map(|at| mention_at(&stems, at)) {
        // In "raise rate limit", the object is no remedy of its own.
        if mention.verb >= next && !kinds.contains(&mention.kind) {
            kinds.push(mention.kind);
        }
        if mention.object.is_some_and(|object| object <= mention.verb + 2) {
            next = next.max(mention.object.unwrap_or(0) + 1);
        }
    }
    kinds
}

/// The kind of a free-text action.
pub fn kind_of(action: &str) -> Kind {
    kinds_named(action).first().copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_is_named_by_its_own_name_and_aliases() {
        for kind in Kind::ALL {
            for phrase in aliases(kind).iter().chain([&kind.as_str()]) {
                assert_eq!(kind_of(phrase), kind, "{phrase}");
            }
        }
    }

    #[test]
    fn the_object_decides_the_kind() {
        for (action, kind) in [
            ("deleted the hub pod", Kind::Restart),
            ("deleted stuck pods", Kind::KillWork),
            ("deleted the lock file", Kind::KillWork),
            ("old logs were deleted", Kind::FreeDisk),
            ("added two nodes", Kind::Scale),
            ("increase the node pool", Kind::Scale),
            ("raised the pod memory limit", Kind::RaiseLimit),
            ("raise_pool_size", Kind::RaiseLimit),
            ("rolled the release back", Kind::Rollback),
            ("rolling restart", Kind::Restart),
            ("rotate logs", Kind::FreeDisk),
            ("redeployed the service", Kind::Restart),
            ("reversed the migration", Kind::Rollback),
            ("evacuated the zone", Kind::Failover),
            ("generated a new certificate", Kind::RotateCredentials),
            ("removed the firewall rule", Kind::ConfigChange),
            ("upgraded the TLS library", Kind::DeployFix),
            ("grew the group to six nodes", Kind::Scale),
            ("added tracing to the pods", Kind::Other),
            ("deleted a lock on the host", Kind::Other),
            ("called the vendor", Kind::Other),
        ] {
            assert_eq!(kind_of(action), kind, "{action}");
        }
    }

    #[test]
    fn several_kinds_come_in_the_order_named() {
        assert_eq!(kinds_named("flush the cache and restart"), [Kind::FlushCache, Kind::Restart]);
        assert_eq!(kinds_named("raise the rate limit"), [Kind::RaiseLimit]);
        assert_eq!(kinds_named("restart and delete the logs"), [Kind::Restart, Kind::FreeDisk]);
    }
}
