//! The most that the signs allow: a responder who is told the true signs and the cure of every
//! cause seen so far, and how often each sign misleads.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::Path,
    process::{Command, Stdio},
};

use faildna::domain::THEN;

use crate::{
    Result,
    faults::Fault,
    outage::Outage,
    runbook::{self, Nature, Sign},
    stage::Drift,
    stream::{self, Night},
    support::postgres::Server,
};

/// In the order of [`telling_signs`]. `None` is unknown.
type Reading = Vec<Option<bool>>;

#[derive(Default)]
pub struct Oracle {
    true_signs: BTreeMap<(&'static str, Drift), Reading>,
    /// The causes that tonight's may be.
    suspects: Vec<&'static Fault>,
}

impl Oracle {
    /// Stages each earlier cause of tonight's alert on a quiet night, unless it has done so before.
    pub fn study(&mut self, server: &Server, dir: &Path, past: &[Night], night: &Night) -> Result {
        let earlier = past.iter().map(|past| (past.fault.name, past.fault));
        self.suspects = earlier.collect::<BTreeMap<_, _>>().into_values().collect();
        self.suspects.retain(|fault| fault.alert == night.fault.alert);
        for fault in &self.suspects {
            if let Entry::Vacant(unknown) = self.true_signs.entry((fault.name, night.drift)) {
                let _outage = Outage::cause(server, dir, &Night::quiet(fault, night.drift))?;
                unknown.insert(read(dir)?);
            }
        }
        Ok(())
    }

    /// For the outage that is staged in `dir`, the likeliest first.
    pub fn cures(&self, dir: &Path, drift: Drift) -> Result<Vec<String>> {
        let tonight = read(dir)?;
        let mut odds = BTreeMap::<_, f64>::new();
        for fault in &self.suspects {
            let signs = telling_signs().zip(&self.true_signs[&(fault.name, drift)]).zip(&tonight);
            *odds.entry((fault.cure)(drift)).or_default() += signs
                .map(|((sign, truth), read)| stream::chance_of_reading(sign, *truth, *read))
                .product::<f64>();
        }
        let mut cures: Vec<_> = odds.into_iter().filter(|(_, odds)| *odds > 0.0).collect();
        cures.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        Ok(cures.into_iter().flat_map(|(cure, _)| cure.split(THEN)).map(String::from).collect())
    }
}

fn telling_signs() -> impl Iterator<Item = &'static Sign> {
    runbook::signs().filter(|sign| !matches!(sign.nature, Nature::Irrelevant(_)))
}

fn read(dir: &Path) -> Result<Reading> {
    let read = |sign: &Sign| {
        let mut command = Command::new("sh");
        command.args(["runbook.sh", "sign", sign.name]).current_dir(dir).stderr(Stdio::null());
        Ok(command.status()?.code().filter(|code| *code < 2).map(|code| code == 0))
    };
    telling_signs().map(read).collect()
}
