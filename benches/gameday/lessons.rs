//! Faults that take two steps to cure, and one whose obvious fix does not hold. They have a short
//! stream of their own, beside the simple faults that they look like.

use crate::{
    Result,
    faults::{self, Alert, Fault},
    later_shop::BREAKER_THRESHOLD,
    shop,
    stage::{QUOTA, Stage},
};

pub const RELAPSING: &str = "logs that grow back";
const LOOK_ALIKES: [&str; 4] = ["broken settings", "hung worker", "dead payments", "stale cache"];

const FAULTS: &[Fault] = &[
    Fault {
        name: "crash on broken settings",
        alert: Alert::Unavailable,
        inject: |stage| {
            stage.orders.crash();
            stage.write("settings.json", "{\"payments_port\": }")?;
            stage.perform("restart_orders")
        },
        cure: |_| "roll_back_settings, then remove_lock_file",
    },
    Fault {
        name: "dead payments, and the breaker open",
        alert: Alert::Payments,
        inject: |stage| {
            stage.payments.crash();
            (0..BREAKER_THRESHOLD).for_each(|_| drop(shop::check(&stage.dir)));
            Ok(())
        },
        cure: |_| "restart_payments, then restart_orders",
    },
    Fault {
        name: RELAPSING,
        alert: Alert::Rejected,
        inject: write_logs,
        cure: |drift| if drift.has_verbose_logs { "raise_quota" } else { "delete_old_logs" },
    },
];

pub fn faults() -> Vec<&'static Fault> {
    faults::FAULTS.iter().filter(|fault| LOOK_ALIKES.contains(&fault.name)).chain(FAULTS).collect()
}

/// Rotation keeps them to this size.
pub fn write_logs(stage: &mut Stage) -> Result {
    stage.write("spool/logs/orders.log", &"x".repeat(QUOTA))
}
