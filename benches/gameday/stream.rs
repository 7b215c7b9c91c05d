//! The seeded stream of nights, which is the same for every arm.

use faildna::domain::THEN;
use sha2::{Digest, Sha256};

use crate::{faults::Fault, lessons, runbook, stage::Drift};

/// In percent of nights.
const HARMLESS_EDIT: u64 = 15;
const SIGN_MISSING: u64 = 3;
const FLAKY_SIGN_WRONG: u64 = 10;

pub struct Night {
    pub fault: &'static Fault,
    pub drift: Drift,
    /// Someone has reformatted the settings, which looks like a release and breaks nothing.
    pub has_harmless_edit: bool,
    /// What `runbook.sh` does to a sign tonight: `missing`, `wrong`, or a fixed `yes` or `no`.
    pub noise: Vec<(&'static str, &'static str)>,
    /// The order in which an engineer with no lead tries the runbook.
    pub guesses: Vec<&'static str>,
}

impl Night {
    /// Every sign reads true.
    pub fn quiet(fault: &'static Fault, drift: Drift) -> Self {
        Self { fault, drift, has_harmless_edit: false, noise: Vec::new(), guesses: Vec::new() }
    }

    pub fn cure(&self) -> Vec<&'static str> {
        (self.fault.cure)(self.drift).split(THEN).collect()
    }

    /// No sign is wrong or missing, and no harmless edit misleads.
    pub fn reads_true(&self) -> bool {
        !self.has_harmless_edit
            && self.noise.iter().all(|(_, noise)| matches!(*noise, "yes" | "no"))
    }
}

pub fn nights(faults: &[&'static Fault], seed: u64, count: usize) -> Vec<Night> {
    let night = |number: usize| {
        let draw = |what: &str| random(&(seed, number, what));
        let noise = |sign: &runbook::Sign| match (sign.nature, draw(sign.name) % 100) {
            (runbook::Nature::Irrelevant(percent), roll) => {
                Some((sign.name, if roll < percent { "yes" } else { "no" }))
            }
            (_, roll) if roll < SIGN_MISSING => Some((sign.name, "missing")),
            (runbook::Nature::Flaky, roll) if roll < SIGN_MISSING + FLAKY_SIGN_WRONG => {
                Some((sign.name, "wrong"))
            }
            _ => None,
        };
        let mut guesses: Vec<_> = runbook::actions().map(|action| action.name).collect();
        guesses.sort_by_key(|name| (*name != "restart_orders", draw(name)));
        Night {
            fault: faults[(draw("fault") % faults.len() as u64) as usize],
            drift: Drift {
                has_new_release: number >= count / 3,
                has_retired_standby: number >= count / 2,
                has_moved_logs: number >= count * 2 / 3,
                has_verbose_logs: false,
            },
            has_harmless_edit: draw("edit") % 100 < HARMLESS_EDIT,
            noise: runbook::signs().filter_map(noise).collect(),
            guesses,
        }
    };
    (0..count).map(night).collect()
}

/// That a sign which reads `truth` on a quiet night reads `read` on one of [`nights`].
pub fn chance_of_reading(sign: &runbook::Sign, truth: Option<bool>, read: Option<bool>) -> f64 {
    let wrong = match sign.nature {
        runbook::Nature::Flaky => FLAKY_SIGN_WRONG,
        _ if sign.name == "settings_edited" && truth == Some(false) => HARMLESS_EDIT,
        _ => 0,
    };
    let percent = match (truth, read) {
        (None, None) => 100,
        (None, Some(_)) => 0,
        (Some(_), None) => SIGN_MISSING,
        _ if truth == read => 100 - SIGN_MISSING - wrong,
        _ => wrong,
    };
    percent as f64 / 100.0
}

/// The stream of [`lessons`], whose only drift is in how fast the logs grow.
pub fn nights_of_lessons(seed: u64, count: usize) -> Vec<Night> {
    let mut nights = nights(&lessons::faults(), seed, count);
    for (number, night) in nights.iter_mut().enumerate() {
        night.drift = Drift { has_verbose_logs: number >= count / 3, ..Drift::default() };
    }
    nights
}

/// Equal on every machine and toolchain.
fn random(key: &impl std::fmt::Debug) -> u64 {
    Sha256::digest(format!("{key:?}"))
        .iter()
        .take(8)
        .fold(0, |sum, byte| sum << 8 | u64::from(*byte))
}
