//! A seeded history of incidents. A smaller history is the start of a larger one.

use std::{collections::HashMap, sync::LazyLock};

use faildna::matching::Query;
use jiff::Timestamp;
use serde_json::{Value, json};

/// Each recurs about 30 times in 100,000 incidents.
const PROBLEMS: usize = 3_200;
/// One incident in this many is the hot problem.
const HOT_EVERY: usize = 50;
/// Of the pages: how many wordings there are, and how many of them are the hot problem's.
const WORDINGS: usize = 2_000;
const HOT_WORDINGS: usize = 88;
const ASIDE_WEIGHT: f32 = 0.4;
const FIRST_SECOND: i64 = 1_600_000_000;

pub const ACTIONS: [&str; 8] = [
    "restart_service",
    "roll_back",
    "scale_out",
    "raise_limit",
    "fail_over",
    "flush_cache",
    "kill_queries",
    "disable_feature",
];

static LISTS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let list = |block: &'static str| {
        let (name, items) = block.trim().split_once('\n').unwrap();
        (name, items.split(if items.contains('\n') { "\n" } else { ", " }).collect())
    };
    include_str!("words.txt").split("\n\n").skip(1).map(list).collect()
});

/// SplitMix64, so that the history is the same whatever a dependency's version.
struct Dice(u64);

impl Dice {
    fn new(stream: u64, number: usize) -> Self {
        Self((stream << 32) + number as u64)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    fn pick(&mut self, items: &[&'static str]) -> &'static str {
        items[self.below(items.len())]
    }

    fn word(&mut self, list: &str) -> &'static str {
        self.pick(&LISTS[list])
    }
}

/// One telling of a problem.
pub struct Report {
    pub service: String,
    pub symptoms: String,
    /// What the symptoms are made of, without hosts and figures, and the weight of each.
    pub fragments: Vec<(String, f32)>,
}

impl Report {
    fn new(problem: usize, wording: &mut Dice) -> Self {
        let mut facts = Dice::new(1, problem);
        let [team, role, journey, fault, subject, shape] =
            ["teams", "roles", "journeys", "faults", "subjects", "shapes"].map(|l| facts.word(l));
        let service = format!("{team}-{role}");
        let impact = wording.word("impacts");
        let fault = wording.pick(&fault.split(" | ").collect::<Vec<_>>());
        let seen = impact.replace("{}", journey);
        let object = format!("{subject} {shape}");
        let logged = fault.replace("{}", &object);
        let symptoms = match wording.below(3) {
            0 => format!("{service}: {seen}, {logged}"),
            1 => format!("{seen}; {service} logs \"{logged}\""),
            _ => format!("{logged} in {service}, {seen}"),
        };
        let fragments = [service.clone(), seen, fault.replace("{}", ""), object];
        let fragments = fragments.map(|fragment| (fragment, 1.0)).into();
        Self { service, symptoms, fragments }
    }

    /// As it was written down, with a pod, figures and asides.
    pub fn of_incident(number: usize) -> Self {
        let mut dice = Dice::new(2, number);
        let mut report = Self::new(problem_of(number), &mut dice);
        let (pod, region) = (0x1000_0000 + dice.below(1 << 30), dice.word("regions"));
        let (share, minutes) = (2 + dice.below(97), 2 + dice.below(58));
        report.symptoms += &format!(
            ". Seen on {}-{pod:x} in {region}, {share}% of requests for {minutes}m",
            report.service
        );
        report.fragments.push((format!("Seen in {region}, 50% of requests"), ASIDE_WEIGHT));
        for _ in 0..dice.below(3) {
            let aside = dice.word("asides");
            report.symptoms += &format!(". {aside}");
            report.fragments.push((aside.to_owned(), ASIDE_WEIGHT));
        }
        report
    }

    /// One of [`WORDINGS`], on a pod and with figures of its own.
    pub fn of_page(number: usize) -> Self {
        Self::worded(wording_of(number), number)
    }

    fn worded(wording: usize, number: usize) -> Self {
        let mut dice = Dice::new(6, wording);
        let mut report = match wording < HOT_WORDINGS {
            true => Self::new(PROBLEMS, &mut Dice::new(3, 0)),
            false => Self::new(wording, &mut dice),
        };
        let (region, aside) = (dice.word("regions"), dice.word("asides"));
        let mut dice = Dice::new(7, number);
        // A share of a tenth or less, or of nine tenths or more, would be another wording.
        let (pod, share, minutes) =
            (0x1000_0000 + dice.below(1 << 30), 11 + dice.below(79), 2 + dice.below(58));
        report.symptoms += &format!(
            ". Seen on {}-{pod:x} in {region}, {share}% of requests for {minutes}m. {aside}",
            report.service
        );
        report
    }

    /// The problem of an early incident, as someone else would type it.
    pub fn query(number: usize) -> Self {
        Self::new(ordinary_problem(number), &mut Dice::new(3, number))
    }

    pub fn hot_query() -> Self {
        Self::new(PROBLEMS, &mut Dice::new(3, 0))
    }

    /// What faildna gives the model.
    pub fn passage(&self) -> String {
        Query::new(&self.symptoms, "").passage().to_owned()
    }
}

fn ordinary_problem(number: usize) -> usize {
    Dice::new(4, number).below(PROBLEMS)
}

fn problem_of(number: usize) -> usize {
    if (number + 1).is_multiple_of(HOT_EVERY) { PROBLEMS } else { ordinary_problem(number) }
}

/// The first page is of the hot problem, and the next few are not.
fn wording_of(page: usize) -> usize {
    page * 101 % WORDINGS
}

/// The `nth` page of the hot problem.
pub fn hot_page(nth: usize) -> usize {
    (0..).filter(|page| wording_of(*page) < HOT_WORDINGS).nth(nth).unwrap()
}

/// In the native format, a minute and a half after the one before.
pub fn page(number: usize) -> Value {
    let cause = Dice::new(8, wording_of(number)).word("causes");
    let mut record = told(number, Report::of_page(number));
    (record["cause"], record["started_at"]) = (cause.into(), start(number, 90));
    record
}

/// The same, but all of one wording.
pub fn recurrence(number: usize) -> Value {
    let (mut record, report) = (page(number), Report::worded(0, number));
    (record["symptoms"], record["service"]) = (report.symptoms.into(), report.service.into());
    record["cause"] = page(0)["cause"].clone();
    record
}

fn start(number: usize, seconds_apart: i64) -> Value {
    json!(Timestamp::from_second(FIRST_SECOND + seconds_apart * number as i64).unwrap())
}

/// In the native format.
pub fn record(number: usize) -> Value {
    told(number, Report::of_incident(number))
}

fn told(number: usize, report: Report) -> Value {
    let mut dice = Dice::new(5, number);
    let mut outcomes: Vec<_> = (0..dice.below(3))
        .map(|_| dice.pick(&["failure", "failure", "harmful", "temporary", "unknown"]))
        .collect();
    outcomes.extend((dice.below(10) > 0).then_some("success"));
    let attempt = |outcome| json!({"action": dice.pick(&ACTIONS), "outcome": outcome});
    let attempts: Vec<_> = outcomes.into_iter().map(attempt).collect();
    json!({
        "id": format!("INC-{number}"),
        "symptoms": report.symptoms,
        "service": report.service,
        "cause": dice.word("causes"),
        "started_at": start(number, 1_500),
        "environment": {"cluster": "prod", "postgres": dice.pick(&["14", "15", "16"])},
        "attempts": attempts,
    })
}

pub fn number_of(id: &str) -> usize {
    id.trim_start_matches("INC-").parse().unwrap()
}
