//! Faults that a model wrote without seeing the rules, with their actions and signs.

use std::fs;

use crate::{
    faults::{Alert, Fault, in_shop},
    later_shop::{BREAKER_THRESHOLD, KEY, QUEUE, STORE_CAPACITY},
    runbook::{Action, Nature, Sign, action},
    shop,
    supervisor::Process,
};

pub const FAULTS: &[Fault] = &[
    Fault {
        name: "slow table rewrite",
        alert: Alert::Database,
        inject: |stage| {
            in_shop(
                stage,
                "INSERT INTO orders VALUES (1);
                 CREATE FUNCTION score() RETURNS integer LANGUAGE plpgsql
                 AS 'BEGIN PERFORM pg_sleep(300); RETURN 0; END'",
            )?;
            let migration = "ALTER TABLE orders ADD score integer DEFAULT score()";
            stage.open_session(&stage.shop_url.clone(), migration)?;
            stage.wait_for_sessions("wait_event = 'PgSleep'", 1);
            Ok(())
        },
        cure: |_| "cancel_queries",
    },
    Fault {
        name: "breaker stuck open",
        alert: Alert::Payments,
        inject: |stage| {
            stage.payments.crash();
            for _ in 0..BREAKER_THRESHOLD {
                drop(shop::check(&stage.dir));
            }
            stage.perform("restart_payments")
        },
        cure: |_| "restart_orders",
    },
    Fault {
        name: "port held by old release",
        alert: Alert::Unavailable,
        inject: |stage| {
            stage.orders.crash();
            let old = Process::server(&stage.dir, "old-orders");
            stage.write("old-orders.pid", &old.0.id().to_string())?;
            stage.others.push(old);
            stage.perform("remove_lock_file")
        },
        cure: |_| "kill_old_release",
    },
    Fault {
        name: "blank blocklist rule",
        alert: Alert::Rejected,
        // Every address ends with the empty string.
        inject: |stage| stage.write("blocklist", "@fraud.example\n@spam.example\n\n@bots.example"),
        cure: |_| "restore_blocklist",
    },
    Fault {
        name: "store full of crawlers",
        alert: Alert::SignIn,
        inject: |stage| {
            for guest in 0..STORE_CAPACITY {
                drop(stage.ask_store(&format!("put {KEY} guest-{guest}")));
            }
            Ok(())
        },
        cure: |_| "evict_guests",
    },
    Fault {
        name: "unfinished store failover",
        alert: Alert::SignIn,
        inject: |stage| stage.ask_store("demote"),
        cure: |_| "promote_store",
    },
    Fault {
        name: "half-rotated key",
        alert: Alert::SignIn,
        inject: |stage| stage.write("store.key", "k-9b27"),
        cure: |_| "copy_signing_key",
    },
    Fault {
        name: "dead mailer",
        alert: Alert::Receipts,
        inject: |stage| {
            stage.mailer.crash();
            Ok(())
        },
        cure: |_| "restart_mailer",
    },
    Fault {
        name: "poison message",
        alert: Alert::Receipts,
        inject: |stage| stage.write(&format!("{QUEUE}/0"), r#"{"to": null}"#),
        cure: |_| "set_aside_message",
    },
    Fault {
        name: "deleted templates",
        alert: Alert::Receipts,
        inject: |stage| Ok(fs::remove_dir_all(stage.dir.join("templates"))?),
        cure: |_| "reinstall_templates",
    },
];

pub const ACTIONS: &[Action] = &[
    action(
        "cancel_queries",
        "Cancel the running statements",
        &["migration_running", "table_locked"],
    ),
    action("kill_old_release", "Kill the previous release and start again", &["start_failed"]),
    action("restore_blocklist", "Put back the last good blocklist", &["blocklist_edited"]),
    action("evict_guests", "Delete the anonymous entries from the store", &["store_full"]),
    action("promote_store", "Make the store a primary", &["store_is_replica"]),
    action("restart_store", "Stop and start the store", &[]),
    action("copy_signing_key", "Give the main process the store's key", &[]),
    action("restart_mailer", "Stop and start the mailer", &[]),
    action("set_aside_message", "Move the oldest message out of the queue", &["outbox_stuck"]),
    action("purge_outbox", "Empty the outbox", &["outbox_stuck"]),
    action("reinstall_templates", "Copy the templates from the package", &[]),
];

pub const SIGNS: &[Sign] = &[
    Sign { name: "migration_running", nature: Nature::Sound },
    Sign { name: "start_failed", nature: Nature::Sound },
    Sign { name: "blocklist_edited", nature: Nature::Sound },
    Sign { name: "store_full", nature: Nature::Flaky },
    Sign { name: "store_is_replica", nature: Nature::Sound },
    Sign { name: "mailer_down", nature: Nature::Flaky },
    Sign { name: "outbox_stuck", nature: Nature::Sound },
];
