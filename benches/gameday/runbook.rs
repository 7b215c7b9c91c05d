//! The catalogue that every arm chooses from, and the signs. `runbook.sh` does both.

use crate::later_faults;

pub const SERVICE: &str = "orders";
pub const SCRIPT: &str = include_str!("runbook.sh");

/// How much of the config an arm gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signs {
    None,
    WithoutTreats,
    WithTreats,
}

pub struct Action {
    pub name: &'static str,
    /// What it does, and never what it is good for.
    description: &'static str,
    treats: &'static [&'static str],
}

pub const fn action(
    name: &'static str,
    description: &'static str,
    treats: &'static [&'static str],
) -> Action {
    Action { name, description, treats }
}

pub struct Sign {
    pub name: &'static str,
    pub nature: Nature,
}

/// Any but an irrelevant one is also missing on some nights.
#[derive(Clone, Copy)]
pub enum Nature {
    Sound,
    Flaky,
    /// It is yes in this percentage of nights, whatever is wrong.
    Irrelevant(u64),
}

const ACTIONS: [Action; 19] = [
    action("restart_orders", "Stop and start the main process", &[]),
    action("restart_payments", "Stop and start the card gateway", &["payments_down"]),
    action("fail_over_payments", "Point the settings at the standby", &["payments_down"]),
    action("roll_back_settings", "Put back the last good settings", &["settings_edited"]),
    action("remove_lock_file", "Delete the lock file and start again", &["orders_down"]),
    action("rotate_token", "Issue a new token", &["token_expired"]),
    action("flush_cache", "Delete the cache file", &[]),
    action("delete_old_logs", "Delete the logs folder", &["logs_large"]),
    action("purge_spool", "Empty the spool", &["spool_full"]),
    action("raise_quota", "Double the quota", &["spool_full"]),
    action("raise_connection_limit", "Double the session limit", &["slots_full"]),
    action("kill_idle_sessions", "End the idle sessions", &["idle_sessions"]),
    action("end_stuck_transactions", "End the open transactions", &["table_locked"]),
    action("kill_all_sessions", "End every session on the server", &["slots_full", "table_locked"]),
    action("allow_writes", "Reset the default transaction mode", &[]),
    action("rename_table_back", "Give the old table its name again", &["table_missing"]),
    action("revert_migration", "Drop the newest constraint", &["fresh_migration"]),
    action("allow_login", "Give the role its usual attributes", &[]),
    action("reset_quota", "Set the quota to its default", &["spool_full"]),
];

const SIGNS: [Sign; 13] = [
    Sign { name: "orders_down", nature: Nature::Sound },
    Sign { name: "payments_down", nature: Nature::Flaky },
    Sign { name: "settings_edited", nature: Nature::Sound },
    Sign { name: "token_expired", nature: Nature::Sound },
    Sign { name: "spool_full", nature: Nature::Sound },
    Sign { name: "logs_large", nature: Nature::Sound },
    Sign { name: "slots_full", nature: Nature::Sound },
    Sign { name: "idle_sessions", nature: Nature::Flaky },
    Sign { name: "table_locked", nature: Nature::Sound },
    Sign { name: "backup_running", nature: Nature::Irrelevant(30) },
    Sign { name: "busy_hour", nature: Nature::Irrelevant(50) },
    Sign { name: "table_missing", nature: Nature::Sound },
    Sign { name: "fresh_migration", nature: Nature::Sound },
];

pub fn actions() -> impl Iterator<Item = &'static Action> {
    ACTIONS.iter().chain(later_faults::ACTIONS)
}

pub fn signs() -> impl Iterator<Item = &'static Sign> {
    SIGNS.iter().chain(later_faults::SIGNS)
}

pub fn config(given: Signs) -> String {
    let probe = |file| format!("{file} = {{ run = ['cat', '{file}'] }}\n");
    let sign = |sign: &Sign| {
        format!(
            "[signs.{0}]\nrun = ['sh', 'runbook.sh', 'sign', '{0}']\ntimeout = '1m'\n",
            sign.name
        )
    };
    let action = |Action { name, description, treats }: &Action| {
        let treats = if given == Signs::WithTreats { *treats } else { &[] };
        // A stream of months is played in minutes, so nothing is held for having just run.
        format!(
            "[actions.{name}]\ndescription = {description:?}\ntreats = {treats:?}\nrun = ['sh', 'runbook.sh', '{name}']\nhold_for = '0s'\n"
        )
    };
    let signs: String = signs().filter(|_| given != Signs::None).map(sign).collect();
    format!(
        "[environment]\n{}{signs}{}",
        ["release", "standby"].map(probe).concat(),
        actions().map(action).collect::<String>()
    )
}
