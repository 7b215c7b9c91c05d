use super::*;

fn between(then: &str, now: &str) -> Differences {
    Today::new(now, "").differences(&Description { symptoms: then, ..Description::default() })
}

fn named(then: &str, now: &str) -> Vec<[String; 3]> {
    between(then, now).found.into_iter().map(|found| [found.what, found.then, found.now]).collect()
}

#[test]
fn each_rule_names_what_differs() {
    for (then, now, expected) in [
        (
            "dial tcp 10.0.3.7:5432 refused",
            "dial tcp 10.0.3.9:6379 refused",
            ["port", "5432", "6379"],
        ),
        ("gateway answers 502", "gateway answers 504", ["code", "502", "504"]),
        ("disk full on /var/log", "disk full on /var", ["", "/var/log", "/var"]),
        ("cannot reach postgres-0", "cannot reach redis-0", ["", "postgres-0", "redis-0"]),
        (
            "orders-2 is out of memory",
            "orders-worker-2 is out of memory",
            ["", "orders-2", "orders-worker-2"],
        ),
        ("writes are slow", "reads are slow", ["", "writes", "reads"]),
        ("the proxy is down", "the proxy is not down", ["", "down", "not down"]),
        ("traffic is 300% of normal", "traffic is 40% of normal", ["", "300%", "40%"]),
        (
            "sync from ledger to archive hangs",
            "sync from archive to ledger hangs",
            ["from", "ledger", "archive"],
        ),
        ("the backup job failed", "job invoices failed", ["job", "backup", "invoices"]),
    ] {
        assert_eq!(named(then, now), [expected], "{then} / {now}");
        assert!(between(then, now).is_firm, "{then} / {now}");
    }
}

#[test]
fn what_changes_each_time_is_no_difference() {
    for (then, now) in [
        ("web-3 is down since 03:10:55", "web-19 is down since 14:02:10"),
        (
            "read tcp 10.0.0.4:51234->10.0.3.7:5432: reset",
            "read tcp 10.0.0.9:40112->10.0.3.8:5432: reset",
        ),
        ("panic at main.go:157", "panic at main.go:163"),
        ("0 of 3 replicas are ready", "0 of 12 replicas are ready"),
        ("12,000 messages wait on partition 0", "870 messages wait on partition 7"),
        ("GET /orders/8812 gives 500", "GET /orders/17 gives 5xx"),
        ("cannot connect to the cache", "connecting to the cache fails"),
        ("latency spiked", "latency is climbing"),
    ] {
        assert_eq!(named(then, now), [[""; 3]; 0], "{then} / {now}");
    }
}

#[test]
fn a_rewording_may_be_doubted_but_is_one_outage() {
    assert!(!between("checkout is crawling", "checkout is dragging").is_firm);
}
