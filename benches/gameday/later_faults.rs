//! Faults that were written after the rules were frozen, with their actions and signs.

use crate::{
    Result,
    faults::{Alert, Fault},
    runbook::{Action, Nature, Sign, action},
    shop,
    stage::{self, Stage},
    support::postgres,
};

pub const FAULTS: &[Fault] = &[
    Fault {
        name: "renamed table",
        alert: Alert::Database,
        inject: |stage| in_shop(stage, "ALTER TABLE orders RENAME TO orders_old"),
        cure: |_| "rename_table_back",
    },
    Fault {
        name: "bad migration",
        alert: Alert::Database,
        inject: |stage| {
            in_shop(stage, "ALTER TABLE orders ADD CONSTRAINT fresh CHECK (item > 1) NOT VALID")
        },
        cure: |_| "revert_migration",
    },
    Fault {
        name: "revoked login",
        alert: Alert::Database,
        inject: |stage| Ok(postgres::sql(&stage.admin_url, "ALTER ROLE shop NOLOGIN").map(drop)?),
        cure: |_| "allow_login",
    },
    Fault {
        name: "garbled token",
        alert: Alert::Payments,
        inject: |stage| stage.write("token", "<html>"),
        cure: |_| "rotate_token",
    },
    Fault {
        name: "dead standby in use",
        alert: Alert::Payments,
        inject: |stage| {
            if !stage.drift.has_retired_standby {
                stage.others.remove(0);
            }
            stage.write("settings.json", &stage::settings(shop::port_of(&stage.dir, "standby")))
        },
        cure: |_| "roll_back_settings",
    },
    Fault {
        name: "stopped orders",
        alert: Alert::Unavailable,
        inject: |stage| {
            stage.orders.crash();
            Ok(std::fs::remove_file(stage.dir.join("orders.lock"))?)
        },
        cure: |_| "restart_orders",
    },
    Fault {
        name: "mistyped quota",
        alert: Alert::Rejected,
        inject: |stage| stage.write("quota", "6"),
        cure: |_| "reset_quota",
    },
];

pub const ACTIONS: &[Action] = &[
    action("rename_table_back", "Give the old table its name again", &["table_missing"]),
    action("revert_migration", "Drop the newest constraint", &["fresh_migration"]),
    action("allow_login", "Give the role its usual attributes", &[]),
    action("reset_quota", "Set the quota to its default", &["spool_full"]),
];

pub const SIGNS: &[Sign] = &[
    Sign { name: "table_missing", nature: Nature::Sound },
    Sign { name: "fresh_migration", nature: Nature::Sound },
];

fn in_shop(stage: &Stage, statement: &str) -> Result {
    Ok(postgres::sql(&stage.shop_url, statement).map(drop)?)
}
