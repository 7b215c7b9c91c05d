//! Ten ways of responding. All go through faildna's own loop, with one catalogue, one ranker and
//! one limit on actions; they differ in what the loop is given.

use std::collections::BTreeMap;

use faildna::{
    app::{App, DecideRequest, Problem, RecordRequest},
    domain::Outcome,
    embed::Embedder,
    matching::Vector,
    provider::Patience,
    store::Access,
};

use crate::{
    Result,
    faults::Alert,
    operator::{Engineer, OnAvoid},
    oracle::Oracle,
    outage::{Outage, Step},
    runbook::{self, SERVICE, Signs},
    stream::Night,
    support::{Sandbox, block_on, postgres},
};

/// Below this, an incident is about another alert.
const LEAST_COSINE: f32 = 0.8;
/// How many of the nearest incidents are read for failures.
const NEIGHBOURS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    None,
    /// What worked in the nearest incidents is tried first.
    Similarity {
        skips_failures: bool,
    },
    Faildna(OnAvoid),
    Oracle,
}

pub struct Arm {
    pub name: &'static str,
    memory: Memory,
    signs: Signs,
}

pub const ARMS: [Arm; 10] = [
    Arm { name: "no memory", memory: Memory::None, signs: Signs::None },
    Arm {
        name: "similarity",
        memory: Memory::Similarity { skips_failures: false },
        signs: Signs::None,
    },
    Arm {
        name: "similarity, skipping failures",
        memory: Memory::Similarity { skips_failures: true },
        signs: Signs::None,
    },
    Arm {
        name: "faildna without signs",
        memory: Memory::Faildna(OnAvoid::Overrides),
        signs: Signs::None,
    },
    Arm { name: "signs and treats, no memory", memory: Memory::None, signs: Signs::WithTreats },
    Arm {
        name: "faildna with signs, no treats",
        memory: Memory::Faildna(OnAvoid::Overrides),
        signs: Signs::WithoutTreats,
    },
    Arm {
        name: "faildna in full",
        memory: Memory::Faildna(OnAvoid::Overrides),
        signs: Signs::WithTreats,
    },
    Arm {
        name: "the same, retracting",
        memory: Memory::Faildna(OnAvoid::Retracts),
        signs: Signs::WithTreats,
    },
    Arm {
        name: "the same, never overriding",
        memory: Memory::Faildna(OnAvoid::Obeys),
        signs: Signs::WithTreats,
    },
    Arm { name: "an oracle", memory: Memory::Oracle, signs: Signs::None },
];

impl Arm {
    /// The steps of each night, the expert's included.
    pub fn play(&self, nights: &[Night]) -> Result<Vec<Vec<Step>>> {
        let (is_faildna, on_avoid) = match self.memory {
            Memory::Faildna(on_avoid) => (true, on_avoid),
            _ => (false, OnAvoid::Obeys),
        };
        let server = postgres::Server::start(&[])?;
        let mut host = Sandbox::new("");
        let cosines = cosines(&host)?;
        host.write("shop/config.toml", runbook::config(self.signs));
        host.set("FAILDNA_CONFIG", host.path("shop/config.toml").display());
        if !is_faildna {
            host.without_model();
        }
        let mut played: Vec<Vec<Step>> = Vec::new();
        let shop = host.path("shop");
        let mut oracle = (self.memory == Memory::Oracle).then(Oracle::default);
        block_on(async {
            let mut app = App::open(host.config(), Access::Write).await?;
            for (number, night) in nights.iter().enumerate() {
                if !is_faildna {
                    app.close().await;
                    host.set("FAILDNA_DATA_DIR", host.path(&format!("data/{number}")).display());
                    app = App::open(host.config(), Access::Write).await?;
                }
                if let Some(oracle) = &mut oracle {
                    oracle.study(&server, &shop, &nights[..number], night)?;
                }
                let mut outage = Outage::cause(&server, &shop, night)?;
                let cosine = |other: &Night| cosines[&(night.fault.alert, other.fault.alert)];
                let remembered = match &oracle {
                    Some(oracle) => (oracle.cures(&shop, night.drift)?, Vec::new()),
                    None => self.recall(nights.iter().map(cosine).zip(&played).collect()),
                };
                let (alert, symptoms) = night.fault.alert.words();
                let problem = Problem {
                    alert: alert.into(),
                    symptoms: symptoms.into(),
                    service: SERVICE.into(),
                    ..Problem::default()
                };
                let mut engineer = Engineer::new(&mut outage, night, remembered, on_avoid);
                let incident = loop {
                    let request =
                        DecideRequest { problem: problem.clone(), ..DecideRequest::default() };
                    let mut decision = app.decide(request, &mut engineer).await?;
                    assert!(!is_faildna || !decision.assessment.is_degraded());
                    if !engineer.outage.comes_back(night)? {
                        break decision.incident.unwrap();
                    }
                    // With no `hold_for`, faildna has to be told.
                    let (problem, action) =
                        (problem.clone(), decision.attempts.pop().unwrap().action);
                    let outcome = Outcome::Temporary;
                    let relapse =
                        RecordRequest { problem, action, outcome, ..RecordRequest::default() };
                    assert!(app.record(relapse).await?.reopened);
                };
                app.close_incident(&app.incident(&incident).await?).await?;
                let took_one_step = matches!(&outage.steps[..], [only] if only.parts.len() == 1);
                assert!(night.cure().len() == 1 || !took_one_step, "{}", night.fault.name);
                played.push(outage.steps);
            }
            app.close().await;
            Ok(played)
        })
    }

    /// The fixes to try first, from the nearest and latest incident on, and the actions to skip.
    fn recall(&self, mut past: Vec<(f32, &Vec<Step>)>) -> (Vec<String>, Vec<String>) {
        let Memory::Similarity { skips_failures } = self.memory else { return Default::default() };
        past.retain(|(cosine, _)| *cosine >= LEAST_COSINE);
        past.reverse();
        past.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        let actions = |incidents: usize, has_worked: bool| -> Vec<String> {
            let steps = past.iter().take(incidents).flat_map(|(_, steps)| *steps);
            steps
                .filter(|step| (step.outcome() == Outcome::Success) == has_worked)
                .flat_map(|step| step.parts.clone())
                .collect()
        };
        let mut skipped = actions(if skips_failures { NEIGHBOURS } else { 0 }, false);
        // What failed in one of them and worked in another is still worth a try.
        skipped.retain(|action| !actions(NEIGHBOURS, true).contains(action));
        (actions(usize::MAX, true), skipped)
    }
}

fn cosines(host: &Sandbox) -> Result<BTreeMap<(Alert, Alert), f32>> {
    let embedder = Embedder::new(&host.config().embedding);
    let embed = |alert: Alert| -> Result<(Alert, Vector)> {
        let (name, symptoms) = alert.words();
        Ok((
            alert,
            block_on(embedder.embed_one(&format!("{name}: {symptoms}"), Patience::Brief))?.1,
        ))
    };
    let vectors = Alert::ALL.into_iter().map(embed).collect::<Result<Vec<_>>>()?;
    let pairs = vectors.iter().flat_map(|one| vectors.iter().map(move |other| (one, other)));
    Ok(pairs
        .map(|((one, vector), (other, theirs))| ((*one, *other), vector.cosine(&theirs.to_bytes())))
        .collect())
}
