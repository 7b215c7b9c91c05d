//! The alert rules of kube-prometheus (Apache-2.0): look-alikes that are different problems.

use std::collections::BTreeMap;
use std::path::Path;

use faildna::domain::Incident;
use faildna::matching::Relation;
use serde::Deserialize;

use crate::embedder::Embedder;
use crate::{Result, memory, report};

#[derive(Deserialize)]
struct Rule {
    alertname: String,
    annotations: BTreeMap<String, String>,
}

/// Two firings: what each label was, by a word in its template.
const FIRINGS: [(&str, [&str; 2]); 19] = [
    ("with ", ["", ""]),
    ("- end", ["", ""]),
    ("Percentage", ["12.5%", "87.31%"]),
    ("Duration", ["4h 10m 0s", "2d 1h 5m"]),
    ("$value", ["3", "41.72"]),
    (".namespace", ["billing", "storefront"]),
    (".poddis", ["ledger", "basket"]),
    (".pod", ["ledger-7d9f8b6c54-x2k4p", "basket-5c6b9d7f88-q9wzt"]),
    (".instance", ["10.4.7.21:9100", "worker-eu-14.example.net:9100"]),
    (".node", ["ip-10-4-7-21.ec2.internal", "worker-eu-14"]),
    (".device", ["sda1", "nvme0n1"]),
    (".mountpoint", ["/", "/var/lib/data"]),
    (".url", ["https://a.example.net/push", "https://b.example.org/write"]),
    (".reason", ["Unknown", "Unknown"]),
    (".condition", ["Unknown", "Unknown"]),
    (".resource", ["pods", "pods"]),
    (".job_name", ["rollup-29011440", "export-29017200"]),
    ("$labels.cluster", ["prod-eu", "prod-eu"]),
    ("$labels", ["ledger", "basket"]),
];

/// From a name, a summary and a description to symptoms and an alert field.
type Form = fn(&str, &str, &str) -> (String, String);
const FIELD: Form = |name, _, text| (text.into(), name.into());
const TYPED: Form = |name, _, text| (format!("{name}: {text}"), String::new());
const NAME: Form = |name, _, _| (name.into(), String::new());
const TEXT: Form = |_, _, text| (text.into(), String::new());
const WHOLE: Form = |name, summary, text| (format!("{summary}\n{text}"), name.into());
const PAGE: Form = |_, summary, text| (format!("{summary}\n{text}"), String::new());

pub fn run(corpus: &Path, embedder: &mut Embedder) -> Result<()> {
    let lines = std::fs::read_to_string(corpus.join("exports/kube-prometheus-alert-rules.jsonl"))?;
    let mut rules = BTreeMap::new();
    for line in lines.lines() {
        let mut rule: Rule = serde_json::from_str(line)?;
        let summary = rule.annotations.remove("summary").unwrap_or_default();
        let description = rule.annotations.remove("description");
        rules.extend(description.map(|text| (rule.alertname, [summary, text])));
    }
    let fire = |form: Form, firing: usize| -> Vec<(String, String)> {
        let fired = |(name, [summary, text]): (&String, &[String; 2])| {
            form(name, &render(summary, firing), &render(text, firing))
        };
        rules.iter().map(fired).collect()
    };
    for (title, stored, asked) in [
        ("alert field", FIELD, FIELD),
        ("name typed, stored with the field", FIELD, NAME),
        ("name and description typed", TYPED, TYPED),
        ("name alone", NAME, NAME),
        ("description alone", TEXT, TEXT),
        ("whole alert, stored without its name", PAGE, WHOLE),
    ] {
        let incident = |(symptoms, alert)| Incident { symptoms, alert, ..Incident::default() };
        let records =
            memory::records(fire(stored, 0).into_iter().map(incident).collect(), embedder)?;
        let questions: Vec<_> =
            memory::questions(&fire(asked, 1), embedder)?.into_iter().enumerate().collect();
        report::heading(&format!("{} kube-prometheus alerts: {title}", rules.len()));
        for method in report::JUDGES {
            let answers = memory::each(&questions, |(case, question)| {
                let (mut own, mut others) = (false, 0);
                for (at, record) in records.iter().enumerate() {
                    if at != *case && record.above_cutoff(question, method) < 0.0 {
                        continue;
                    }
                    let comparison = record.compare(question, method);
                    let same = comparison.relation == Relation::Same;
                    if same != (at == *case) {
                        let texts = [question.query.passage(), &record.incident.symptoms];
                        report::miss(*case, method, texts, &comparison);
                    }
                    own |= same && at == *case;
                    others += usize::from(same && at != *case);
                }
                (own, others)
            });
            report::share(
                "same on another pod, host and value",
                method,
                answers.iter().map(|a| a.0),
            );
            report::mean(
                "other alerts that are same, per alert",
                method,
                answers.iter().map(|a| a.1),
            );
        }
    }
    Ok(())
}

fn render(template: &str, firing: usize) -> String {
    let fill = |part: &str| match part.split_once("}}") {
        None => part.to_owned(),
        Some((blank, rest)) => {
            let values = FIRINGS.iter().find(|(word, _)| blank.contains(word));
            format!(
                "{}{rest}",
                values.and_then(|(_, values)| values.get(firing)).unwrap_or(&"prod-eu")
            )
        }
    };
    template.split("{{").map(fill).collect()
}
