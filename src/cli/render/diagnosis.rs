//! The screen of `decide`: the causes that this problem has had, and the verdicts under each.

use std::collections::BTreeMap;

use faildna::{
    app::{Assessment, Cause, Fit, Held, Match},
    domain::{Outcome, PASSAGES_A_ROLE, PassageRole, SignValues, time, words},
    gate::{ActionRuling, Hold, Reason, Verdict},
    wording,
};

use super::{
    clipped, columns, evidence, labelled,
    layout::{self, Block, Rank, Row},
    passages, signs, width,
};

const MOST_SIMILAR: usize = 3;
/// No screen has room for the lines of more causes than this.
const MOST_TOLD: usize = 8;
const WIDEST_NAME: usize = 24;

#[derive(Debug, Clone)]
pub struct Diagnosis {
    head: Vec<String>,
    blocks: Vec<Block>,
    signs: SignValues,
    /// Each action's row, with the standing by which a later round sees a change.
    verdicts: BTreeMap<String, ((Verdict, bool), Row)>,
}

impl Diagnosis {
    pub fn of(assessment: &Assessment) -> Self {
        let ruling = &assessment.ruling;
        let all = || ruling.all();
        let name_width = all()
            .filter(|one| is_news(one) && one.action.steps.is_empty())
            .map(|one| columns(evidence::name(one)))
            .max();
        let holds = assessment.holds();
        let row =
            |one| verdict_row(one, name_width.unwrap_or(0).min(WIDEST_NAME), &holds, assessment);
        let mut waiting: Vec<_> = all().filter(|one| is_news(one)).collect();
        waiting.sort_by_key(|one| row(one).rank);
        let mut rows_on = |is_here: &dyn Fn(&ActionRuling) -> bool| -> Vec<Row> {
            waiting.extract_if(.., |one| is_here(one)).map(row).collect()
        };
        let rests_on = |one: &ActionRuling, matches: &[&Match]| {
            matches.iter().any(|found| one.incidents.first() == Some(&found.incident.key))
        };

        let mut blocks = vec![unlinked_failures(assessment)];
        let open: Vec<_> = assessment.matches.iter().filter(|found| found.is_current).collect();
        let tonight = rows_on(&|one| rests_on(one, &open));
        if !tonight.is_empty() {
            blocks.push(
                [Row::new(Rank::Cause, "  ", "this incident".to_owned())]
                    .into_iter()
                    .chain(tonight)
                    .collect(),
            );
        }
        let causes = assessment.causes();
        for (at, cause) in causes.iter().enumerate() {
            let mut rows = rows_on(&|one| rests_on(one, &cause.matches));
            rows.extend(fix_shown_elsewhere(cause, &rows));
            rows.insert(0, cause_heading(cause, at, assessment));
            let has_lines = |found: &&&Match| !found.incident.best_passages().is_empty();
            let only = cause.matches.first().filter(|_| cause.times() == 1);
            blocks.push(match only.or_else(|| cause.matches.iter().find(has_lines)) {
                Some(found) if at < MOST_TOLD => with_details(rows, found, at == 0, assessment),
                _ => rows,
            });
        }
        let similar = assessment.matches.iter().filter(|found| !found.is_same());
        // Look-alikes must not push the same problem's own story off the screen.
        let rank = if causes.is_empty() { Rank::Review } else { Rank::Weak };
        for (at, found) in similar.take(MOST_SIMILAR).enumerate() {
            let rows =
                rows_on(&|one| rests_on(one, &[found])).into_iter().map(|row| Row { rank, ..row });
            let block = [similar_heading(found, rank)].into_iter().chain(rows).collect();
            blocks.push(with_details(block, found, at == 0 && causes.is_empty(), assessment));
        }
        let others = rows_on(&|_| true).into_iter();
        blocks.extend(others.map(|row| {
            vec![Row { rank: Rank::Weak, label: row.label.replacen("    ", "  ", 1), ..row }]
        }));
        if assessment.matches.iter().all(|found| found.is_current) {
            let which = if open.is_empty() { "past" } else { "other" };
            blocks.push(vec![Row::new(
                Rank::LikelyCause,
                "",
                format!("No {which} incident matches."),
            )]);
        }
        blocks.retain(|block| !block.is_empty());
        Self {
            head: head(assessment, &causes),
            blocks,
            signs: assessment.signs.values(),
            verdicts: all()
                .map(|one| (one.action.name.clone(), ((one.verdict, one.offered), row(one))))
                .collect(),
        }
    }

    /// The row of the action that is proposed is the last to give way.
    pub fn put_first(&mut self, action: &str) {
        let rows = self.blocks.iter_mut().flatten();
        rows.filter(|row| row.name == action).for_each(|row| row.rank = Rank::Proposed);
    }

    /// In `room` lines, or as few more as the head and three lines take.
    pub fn fitted(&self, room: usize) -> String {
        let body = layout::fitted(&self.blocks, room.saturating_sub(self.head.len() + 1));
        let lines = self.head.iter().cloned().chain([String::new()]).chain(body);
        lines.map(|line| line + "\n").collect()
    }

    /// The signs and verdicts that are not what they were in `earlier`, and any new gap.
    pub fn changes_since(&self, earlier: &Self) -> String {
        let mut changed = self.signs.clone();
        changed.retain(|name, value| earlier.signs.get(name) != Some(value));
        let gaps = self
            .head
            .iter()
            .filter(|line| line.starts_with("DEGRADED") && !earlier.head.contains(line));
        let is_changed = |name: &String, standing| {
            earlier.verdicts.get(name).is_none_or(|(was, _)| *was != standing)
        };
        let mut rows: Vec<_> = self
            .verdicts
            .iter()
            .filter(|(name, (standing, _))| is_changed(name, *standing))
            .map(|(_, (_, row))| row)
            .collect();
        rows.sort_by_key(|row| row.rank);
        let more = rows
            .len()
            .checked_sub(6)
            .filter(|more| *more > 0)
            .map(|more| format!("    and {more} more; ? shows all"));
        let lines = signs::now(&changed, 2)
            .into_iter()
            .chain(gaps.cloned())
            .chain(rows.iter().take(6).flat_map(|row| row.lines(2)))
            .chain(more);
        lines.map(|line| line + "\n").collect()
    }
}

/// That an action was never tried, or has nothing to treat and no past, is not worth a row.
fn is_news(ruling: &ActionRuling) -> bool {
    !ruling.incidents.is_empty()
}

fn head(assessment: &Assessment, causes: &[Cause]) -> Vec<String> {
    let seen: usize = causes.iter().map(Cause::times).sum();
    let named = causes.iter().filter(|cause| !cause.words.is_empty()).count();
    let aside = match (seen, named) {
        (0, _) => String::new(),
        (_, 0 | 1) => format!("seen {}", times(seen)),
        _ => format!("seen {}, {named} causes", times(seen)),
    };
    let mut lines = vec![evidence::place(assessment)];
    lines.extend(Row { aside, ..Row::new(Rank::Use, "", evidence::symptoms(assessment)) }.lines(1));
    lines.extend(signs::now(&assessment.signs.values(), 2));
    let gaps: Vec<_> = assessment.gaps.iter().map(|(_, why)| why.as_str()).collect();
    if !gaps.is_empty() {
        lines.extend(clipped("DEGRADED ", &gaps.join("; "), width(), 2));
    }
    // A link that is cut or wrapped cannot be followed.
    lines.extend(assessment.problem.runbook_url.iter().flat_map(|url| {
        let whole = labelled("Runbook: ", &words::excerpt(url, 3 * (width() - 9)));
        whole.lines().map(str::to_owned).collect::<Vec<_>>()
    }));
    lines.extend(super::status::handover(assessment));
    lines
}

fn times(count: usize) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}

fn cause_heading(cause: &Cause, position: usize, assessment: &Assessment) -> Row {
    let latest = cause.matches.first().map(|found| &*found.incident);
    let when =
        latest.and_then(|incident| incident.started_at).map(|at| time::when(at, assessment.now));
    let facts = match cause.times() {
        1 => latest
            .map(|incident| words::excerpt(&incident.id, 20))
            .into_iter()
            .chain(when)
            .collect::<Vec<_>>()
            .join(", "),
        count => [times(count)]
            .into_iter()
            .chain(when.map(|when| format!("last {when}")))
            .collect::<Vec<_>>()
            .join(", "),
    };
    let words = match (cause.words, latest.map(|incident| incident.title.as_str())) {
        ("", Some("") | None) => "cause not recorded",
        ("", Some(title)) => title,
        (words, _) => words,
    };
    let aside = match &cause.fit {
        Fit::Matches => "signs match".to_owned(),
        Fit::Unknown => String::new(),
        Fit::Differs { sign, was, .. } => {
            format!("{} was {}", words::excerpt(sign, WIDEST_NAME), wording::sign(Some(*was)))
        }
    };
    let is_match = cause.fit == Fit::Matches;
    let rank = if is_match || position == 0 { Rank::LikelyCause } else { Rank::Cause };
    let row = Row::new(rank, if is_match { "> " } else { "  " }, words::excerpt(words, 200));
    Row { tail: format!(" ({facts})"), aside, ..row }
}

/// An action has one row, under the cause that its verdict rests on. It may have cured others too.
fn fix_shown_elsewhere(cause: &Cause, rows: &[Row]) -> Option<Row> {
    let attempts = cause.matches.iter().flat_map(|found| found.incident.active_attempts());
    let fix = attempts
        .filter(|attempt| attempt.outcome == Outcome::Success)
        .find(|attempt| attempt.quote.is_empty())?;
    let rank = if cause.fit == Fit::Matches { Rank::Review } else { Rank::Cause };
    rows.iter()
        .all(|row| row.name != fix.words())
        .then(|| Row::new(rank, "    fixed by ", fix.words()))
}

fn similar_heading(found: &Match, rank: Rank) -> Row {
    let incident = &found.incident;
    let story = match incident.known_cause() {
        "" => incident.title_or_headline(),
        cause => format!("{}: {cause}", words::excerpt(&incident.title_or_headline(), 50)),
    };
    Row::new(rank, "  similar ", format!("{} {story}", incident.id))
}

/// The lines of its report that `block` does not hold yet, and where to read more. Those of the
/// likeliest incident are among the last rows to give way.
fn with_details(mut block: Block, found: &Match, is_best: bool, assessment: &Assessment) -> Block {
    let incident = &found.incident;
    let why = usize::from(!found.is_same());
    let most = if is_best { [PASSAGES_A_ROLE, 1, why] } else { [1, 0, 0] };
    let shown: String =
        block.iter().flat_map(|row| row.lines(2)).chain([evidence::symptoms(assessment)]).collect();
    let lines = passages::unseen(passages::best(assessment.passages(found), most), &shown);
    block.extend(lines.iter().enumerate().map(|(at, line)| {
        let rank = match (is_best, at, line.role) {
            (true, 0, PassageRole::Fix) => Rank::LikelyCause,
            (true, 0, _) => Rank::Review,
            (true, _, PassageRole::Fix) => Rank::Cause,
            _ => Rank::Detail,
        };
        let label = format!("    {}", passages::label(line, incident));
        Row::new(rank, &label, format!("\"{}\"", line.text))
    }));
    let source = Some(incident.known_source()).filter(|source| !source.is_empty());
    block.extend(source.map(|source| Row::new(Rank::Detail, "    from ", source.to_owned())));
    block
}

fn unlinked_failures(assessment: &Assessment) -> Block {
    let row = |failure| {
        Row::new(
            Rank::Avoid,
            "FAILED  ",
            format!("not in the catalogue: {}", wording::citation(failure, assessment.now)),
        )
    };
    assessment.ruling.unlinked_failures().iter().map(row).collect()
}

fn verdict_row(
    ruling: &ActionRuling,
    name_width: usize,
    holds: &[Held],
    assessment: &Assessment,
) -> Row {
    let rank = match ruling.verdict {
        Verdict::Use => Rank::Use,
        Verdict::Avoid => Rank::Avoid,
        _ if ruling.offered && !ruling.treated.is_empty() => Rank::LikelyCause,
        _ => Rank::Review,
    };
    // The heading above has the count, and the first attempt speaks for the others.
    let told = ruling.reasons.iter().enumerate().filter(|(at, reason)| match reason {
        Reason::Attempt(cited) => *at == 0 || cited.outcome != Outcome::Success && ruling.offered,
        Reason::More(_) | Reason::AlsoWorked { .. } => false,
        _ => true,
    });
    let told: Vec<_> = told.map(|(_, reason)| reason.clone()).collect();
    let also_worked = ruling.reasons.iter().find_map(|reason| match reason {
        Reason::AlsoWorked { times: count, .. } => Some(format!("; also worked {}", times(*count))),
        _ => None,
    });
    let words = ruling.worked.as_ref().map(|worked| &worked.words);
    let own = holds.iter().filter(|held| Some(&held.attempt.words()) == words);
    let shortest =
        own.filter(|held| held.attempt.outcome == Outcome::Success).map(|held| held.shortest).min();
    let held = shortest
        .filter(|span| ruling.offered && span.as_secs() >= 60)
        .map(|span| format!("; held {} or more", time::span(span)));
    let text = match (told.as_slice(), &ruling.worked) {
        ([_, Reason::Held(Hold::NothingToTreat(_)), ..], Some(_)) => {
            "worked then; nothing for it to treat now".to_owned()
        }
        ([.., Reason::Held(Hold::OnlyAStep(Some(_)))], _) if ruling.verdict == Verdict::Review => {
            "held back: only one step of the fix".to_owned()
        }
        ([Reason::Attempt(cited), ..], _) if ruling.verdict == Verdict::Untried => {
            format!("on this problem, but {}", wording::citation(cited, assessment.now))
        }
        ([], _) if !ruling.treated.is_empty() => format!("it treats {}", ruling.treated.join(", ")),
        _ => {
            wording::reasons(&told, assessment.now).join("; ")
                + &also_worked.or(held).unwrap_or_default()
        }
    };
    let (verdict, name) =
        (ruling.verdict.to_string().to_uppercase(), words::abridged(evidence::name(ruling), 40));
    Row {
        name: ruling.action.name.clone(),
        ..Row::new(rank, &format!("    {verdict:<7} {name:<name_width$}  "), text)
    }
}
