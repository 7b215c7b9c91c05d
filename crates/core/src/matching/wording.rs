//! A description and its labels, without the hosts, ids and counts that change from one page to the
//! next. Two incidents with one wording are the same to any problem, so a store indexes it once.

use sha2::{Digest, Sha256};

use super::{
    Keywords, difference, labels, page,
    passages::{is_short, passages},
    text::{Analysis, Text},
    tokens::Token,
};
use crate::domain::{Description, Labels};

#[derive(Debug, Clone)]
pub struct Wording {
    pub id: i64,
    pub keywords: Keywords,
    pub passages: Vec<String>,
}

impl Wording {
    pub fn of(d: &Description, labels: &Labels) -> Self {
        let analysis = Analysis::new(d);
        let (keywords, passages) = (Keywords::analysed(d, &analysis), passages(d));
        let mut hasher = Sha256::new();
        let mut add = |part: &str| {
            hasher.update(part);
            hasher.update([0xff]);
        };
        // Where the name ends in such a page's title depends on its very hosts.
        let is_unclear_page = page::alert_of(d).is_none() && page::is_one(d);
        if is_short(d) && !is_unclear_page {
            analysis.whole().for_each(|text| add(&lasting(text)));
            add(&format!("{:?}{:?}", keywords.signatures, analysis.alert_name));
            add(analysis.summary.as_ref().map_or("", |(_, label)| label));
            add(&difference::lasting(d));
        } else {
            [d.alert, d.title, d.symptoms, d.cause, d.details].into_iter().for_each(&mut add);
        }
        passages.iter().for_each(|passage| add(passage));
        add(&labels::lasting(labels));
        let id = hasher.finalize().first_chunk().copied().unwrap_or_default();
        Self { id: i64::from_le_bytes(id), keywords, passages }
    }
}

fn lasting(text: &Text) -> String {
    let mut lasting = String::from(if text.full_stop { "." } else { "" });
    for token in &text.tokens {
        let Token { text, class, joined } = token;
        lasting.extend([' ', char::from(b'a' + *class as u8), if *joined { '+' } else { ':' }]);
        lasting.push_str(match token.is_passing() {
            true if text.starts_with(char::is_alphabetic) => "host",
            true => "number",
            false => text,
        });
    }
    lasting
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(symptoms: &str) -> Wording {
        Wording::of(&Description { symptoms, ..Description::default() }, &Labels::new())
    }

    #[test]
    fn hosts_ids_and_counts_make_no_other_wording() {
        for [one, other] in [
            ["disk 93% full on web-3", "disk 97% full on web-114"],
            ["cart-6f9c7d8b5-x2k4p restarted 7 times", "cart-5d8b7c9f4-zxq29 restarted 31 times"],
            ["10.0.3.7:5432 timed out after 250ms", "10.0.9.12:5432 timed out after 1200ms"],
            ["job ab123456 hung at 03:12:44", "job de9f1c07 hung at 17:01:09"],
        ] {
            let [one, other] = [one, other].map(of);
            assert_eq!(
                (one.id, one.keywords, one.passages),
                (other.id, other.keywords, other.passages)
            );
        }
    }

    #[test]
    fn what_can_change_a_verdict_makes_another() {
        for [one, other] in [
            ["db-1:5432 refuses connections", "db-1:6379 refuses connections"],
            ["checkout returns 503", "checkout returns 429"],
            ["postgres-0 is not ready", "redis-0 is not ready"],
            ["the queue has 0 consumers", "the queue has 12 consumers"],
            ["1 of 9 brokers are down", "9 of 9 brokers are down"],
            ["CPU is at 3% on web-1", "CPU is at 98% on web-1"],
            ["/data1 is full", "/data2 is full"],
            ["10.0.3.7", "10.0.3.8"],
        ] {
            assert_ne!(of(one).id, of(other).id, "{one}");
        }
    }

    #[test]
    fn labels_count_as_the_comparison_reads_them() {
        let id = |pod: &str, queue: &str| {
            let labels = [("pod", pod), ("queue", queue)].map(|(k, v)| (k.into(), v.into()));
            Wording::of(&Description { alert: "Stuck", ..Description::default() }, &labels.into())
                .id
        };
        assert_eq!(id("mq-6d8bdfd89d-2s44x", "mail"), id("mq-7c9f5b6d4-q9wzt", "mail"));
        assert_ne!(id("mq-0", "mail"), id("cart-0", "mail"));
        assert_ne!(id("mq-0", "mail"), id("mq-0", "invoices"));
    }
}
