//! The ways in which the shop is broken. Several hide behind each alert.

use std::{
    io::Write,
    net::{Ipv4Addr, TcpStream},
};

use crate::{
    Result, shop,
    stage::{self, CONNECTION_LIMIT, Drift, QUOTA, Stage},
    supervisor::Process,
    support::{postgres, wait_until},
};

const IN_SHOP: &str = "datname = 'shop'";
/// The discard port, where nothing listens.
const NOWHERE: u16 = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alert {
    Database,
    Payments,
    Unavailable,
    Rejected,
    SignIn,
    Receipts,
}

impl Alert {
    pub const ALL: [Self; 6] = [
        Self::Database,
        Self::Payments,
        Self::Unavailable,
        Self::Rejected,
        Self::SignIn,
        Self::Receipts,
    ];

    /// Its name and summary, which are all that the engineer is told.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Database => ("StorageErrors", "Over 5% of inserts end in an error"),
            Self::Payments => ("ChargesFailing", "Customers cannot be charged"),
            Self::Unavailable => ("ProbeTimingOut", "The synthetic purchase gets no reply"),
            Self::Rejected => ("BasketsRefused", "Baskets are turned away before billing"),
            Self::SignIn => ("SignInsFailing", "Customers cannot get into their accounts"),
            Self::Receipts => ("ReceiptsLate", "Buyers get no confirmation"),
        }
    }
}

pub struct Fault {
    pub name: &'static str,
    pub alert: Alert,
    pub inject: fn(&mut Stage) -> Result,
    /// What the expert does.
    pub cure: fn(Drift) -> &'static str,
}

pub const FAULTS: &[Fault] = &[
    Fault {
        name: "leaked connections",
        alert: Alert::Database,
        inject: |stage| {
            stage.others.push(Process::of_role(&stage.dir, "report-job"));
            stage.wait_for_sessions(&format!("{IN_SHOP} AND state = 'idle'"), CONNECTION_LIMIT);
            Ok(())
        },
        cure: |_| "kill_idle_sessions",
    },
    Fault {
        name: "busy connections",
        alert: Alert::Database,
        inject: |stage| {
            stage.wait_for_sessions(IN_SHOP, 0);
            for _ in 0..CONNECTION_LIMIT {
                stage.open_session(&stage.shop_url.clone(), "SELECT pg_sleep(300)")?;
            }
            stage.wait_for_sessions("wait_event = 'PgSleep'", CONNECTION_LIMIT);
            Ok(())
        },
        cure: |_| "raise_connection_limit",
    },
    Fault {
        name: "held lock",
        alert: Alert::Database,
        inject: |stage| {
            stage.open_session(&stage.shop_url.clone(), "BEGIN; LOCK TABLE orders")?;
            stage.wait_for_sessions("state = 'idle in transaction' AND query ~ '^LOCK'", 1);
            Ok(())
        },
        cure: |_| "end_stuck_transactions",
    },
    Fault {
        name: "read-only database",
        alert: Alert::Database,
        inject: |stage| {
            let freeze = "ALTER DATABASE shop SET default_transaction_read_only = on";
            Ok(postgres::sql(&stage.admin_url, freeze).map(drop)?)
        },
        cure: |_| "allow_writes",
    },
    Fault {
        name: "wrong address",
        alert: Alert::Payments,
        inject: |stage| stage.write("settings.json", &stage::settings(NOWHERE)),
        cure: |_| "roll_back_settings",
    },
    Fault {
        name: "dead payments",
        alert: Alert::Payments,
        inject: |stage| {
            stage.payments.crash();
            Ok(())
        },
        cure: |_| "restart_payments",
    },
    Fault {
        name: "expired token",
        alert: Alert::Payments,
        inject: |stage| stage.write("token", "1"),
        cure: |_| "rotate_token",
    },
    Fault {
        name: "broken settings",
        alert: Alert::Unavailable,
        inject: |stage| {
            stage.write("settings.json", "{\"payments_port\": }")?;
            stage.perform("restart_orders")
        },
        cure: |_| "roll_back_settings",
    },
    Fault {
        name: "hung worker",
        alert: Alert::Unavailable,
        inject: |stage| {
            wait_until("the worker hangs", || {
                let address = (Ipv4Addr::LOCALHOST, shop::port_of(&stage.dir, "orders"));
                writeln!(TcpStream::connect(address).unwrap(), "deadlock").unwrap();
                shop::check(&stage.dir).is_err()
            });
            Ok(())
        },
        cure: |_| "restart_orders",
    },
    Fault {
        name: "leftover lock file",
        alert: Alert::Unavailable,
        inject: |stage| {
            stage.orders.crash();
            stage.perform("restart_orders")
        },
        cure: |_| "remove_lock_file",
    },
    Fault {
        name: "spool full of logs",
        alert: Alert::Rejected,
        inject: |stage| {
            let folder = if stage.drift.has_moved_logs { "debug" } else { "logs" };
            stage.write(&format!("spool/{folder}/orders.log"), &"x".repeat(QUOTA))
        },
        cure: |drift| if drift.has_moved_logs { "raise_quota" } else { "delete_old_logs" },
    },
    Fault {
        name: "spool full of orders",
        alert: Alert::Rejected,
        inject: |stage| stage.write("spool/orders/backlog", &"x".repeat(QUOTA)),
        cure: |_| "raise_quota",
    },
    Fault {
        name: "stale cache",
        alert: Alert::Rejected,
        inject: |stage| stage.write("price", "25"),
        cure: |drift| if drift.has_new_release { "restart_orders" } else { "flush_cache" },
    },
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

pub fn in_shop(stage: &Stage, statement: &str) -> Result {
    Ok(postgres::sql(&stage.shop_url, statement).map(drop)?)
}
