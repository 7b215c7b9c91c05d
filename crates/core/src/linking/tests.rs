use super::*;
use crate::domain::{Action, Attempt, CommandTemplate, Kind, LinkStrength, Outcome, Params};

fn linked(catalogue: &Catalogue, attempt: &Attempt) -> Vec<(String, LinkStrength)> {
    let links = catalogue.links(attempt, "web");
    links.iter().map(|link| (link.action.name.clone(), link.strength)).collect()
}

fn links(catalogue: &Catalogue, action: &str, kind: Kind) -> Vec<(String, LinkStrength)> {
    linked(catalogue, &Attempt { action: action.into(), kind, ..Attempt::default() })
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

fn configured() -> Catalogue {
    let mut service = Action::manual("restart_service", Kind::Restart, "");
    let run = ["systemctl", "try-reload", "{service}"].map(String::from);
    service.run = Some(CommandTemplate::parse(&run, |_| false).unwrap());
    let others = [
        ("restart", Kind::Restart),
        ("restart_proxy", Kind::Restart),
        ("kill_idle_sessions", Kind::KillWork),
        ("empty_redis", Kind::FlushCache),
        ("vacuum_table", Kind::Other),
    ];
    Catalogue::new(
        [service]
            .into_iter()
            .chain(others.map(|(name, kind)| Action::manual(name, kind, "")))
            .collect(),
    )
}

fn blamed(catalogue: &Catalogue, action: &str) -> String {
    let kind = crate::lexicon::remedies::kind_of(action);
    let attempt =
        Attempt { action: action.into(), kind, outcome: Outcome::Harmful, ..Attempt::default() };
    let name =
        |(name, strength)| if strength == LinkStrength::Kind { format!("({name})") } else { name };
    linked(catalogue, &attempt).into_iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_step_of_a_failure_links_and_no_denied_one_does() {
    for (action, names) in [
        ("killed idle sessions and restarted the service", "restart_service kill_idle_sessions"),
        ("restart_proxy+kill_idle_sessions", "restart_proxy kill_idle_sessions"),
        ("restarted the proxy and the service", "restart_service restart_proxy"),
        ("restarted the proxy and flushed service caches", "restart_proxy (empty_redis)"),
        ("restarted the proxy, later did a full restart", "restart restart_proxy"),
        ("killed idle sessions that were blocking", "kill_idle_sessions"),
        ("killed idle sessions instead of restarting the service", "kill_idle_sessions"),
        ("did not vacuum the table", ""),
        ("did not restart, it got worse", ""),
    ] {
        assert_eq!(blamed(&configured(), action), names, "{action}");
    }
    let built_in = Catalogue::new(Vec::new());
    assert_eq!(blamed(&built_in, "flushed the cache, then we restarted"), "restart flush_cache");
    assert_eq!(blamed(&built_in, "an index instead of a rollback"), "");
}

#[test]
fn a_command_links_however_it_was_written_down() {
    for action in [
        "systemctl try-reload web",
        "sudo systemctl try-reload web",
        "ran `systemctl try-reload web` twice",
        "I ran systemctl try-reload web, oops",
    ] {
        assert_eq!(blamed(&configured(), action), "restart_service", "{action}");
    }
    assert!(
        !blamed(&configured(), "systemctl try-reload db")
            .split(' ')
            .any(|name| name == "restart_service")
    );
    let command = ["systemctl", "try-reload", "web"].map(String::from).into();
    let renamed = Attempt { action: "nudge".into(), command, ..Attempt::default() };
    assert_eq!(
        linked(&configured(), &renamed),
        [("restart_service".into(), LinkStrength::Mention)]
    );
}

#[test]
fn a_parameter_is_of_its_day_if_only_that_day_names_it() {
    for (param, then, now, is_dated) in [
        ("host=web-3", "web-3 is down", "web-9 is down", true),
        ("host=web-3", "web-3.prod.example:9100 is down", "a host is down", true),
        ("host=web-3", "a host is down", "web-9 is down", true),
        ("host=web-3", "web-3 is down", "web-30 is down", true),
        ("host=web-3", "web-3 is down", "WEB-3:22 is down", false),
        ("host=db-1", "web-3 is down", "web-9 is down", false),
        ("queue=mail", "queue mail is stuck", "the queue is stuck", true),
        ("pid=48211", "48211 holds a lock", "51007 holds a lock", true),
        ("shard=3", "shard 3 is slow", "shard 7 is slow", true),
        ("host=web3.prod.internal", "web-3 is down", "web-9 is down", true),
        ("host=10.0.4.17", "web-3 is down", "web-9 is down", true),
        ("host=i-0abc123def456", "web-3 is down", "web-9 is down", true),
        ("host=web-3", "10.0.0.3:9100 is down", "10.0.0.9:9100 is down", true),
        ("host=web-3", "web-3 is down", "web-9 is down, like web-3 last week", true),
        ("id=3", "broker 3 is offline", "broker 7 is offline", true),
        ("size=200", "200 sessions wait", "350 sessions wait", false),
    ] {
        let params: Params =
            param.split_once('=').map(|(k, v)| (k.into(), v.into())).into_iter().collect();
        assert_eq!(
            !params::dated(&params, then, now).is_empty(),
            is_dated,
            "{param}: {then}; {now}"
        );
    }
}
