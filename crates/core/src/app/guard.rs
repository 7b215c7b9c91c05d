//! Whether a shell line that is about to run is a known failure.

use futures_util::{StreamExt, stream};

use super::{App, Assessment, Problem};
use crate::{
    domain::{Incident, words},
    error::{Error, Result},
    gate::{Allow, Authorization, Verdict},
    linking::{self, Catalogue, shell},
    wording,
};

/// How many open incidents are assessed side by side.
const AT_ONCE: usize = 4;
/// In one line. Judging them cannot be interrupted.
const MOST_COMMANDS: usize = 200;

/// A line is to be avoided.
#[derive(Debug, Clone)]
pub struct Objection {
    /// `None` for a command that is not in the catalogue.
    pub action: Option<String>,
    pub reason: String,
    /// What has worked on this problem, and is not to be avoided.
    pub instead: Option<String>,
}

impl Assessment {
    pub(super) fn objection(&self, line: &str, catalogue: &Catalogue) -> Option<Objection> {
        let (allow, service) = (Allow::default(), &self.problem.service);
        let commands: Vec<_> =
            shell::simple_commands(line).into_iter().take(MOST_COMMANDS).collect();
        let found: Vec<_> = commands.iter().map(|one| catalogue.done_by(one, service)).collect();
        // An action's own command may be a shell line.
        let whole = shell::commands(line);
        let is_a_line =
            |one: &&Vec<String>| !commands.contains(one) && !shell::inner_commands(one).is_empty();
        let shell_lines = whole.iter().take(MOST_COMMANDS).filter(is_a_line);
        let wrapped = shell_lines.flat_map(|one| catalogue.recognise_whole(one, service));
        let unlisted = commands.iter().zip(&found).filter(|(command, found)| {
            found.is_empty() && !linking::only_reads(&shell_words::join(*command))
        });
        let avoided: Authorization = (self
            .authorize_line(line, &found.concat(), allow)
            .into_iter())
        .chain(self.authorize_line(line, &wrapped.collect::<Vec<_>>(), allow))
        .chain(unlisted.map(|(command, _)| self.authorize_unlisted(command, &commands, allow)))
        .find(|answer| answer.verdict == Verdict::Avoid)?;
        Some(Objection {
            reason: wording::reasons(&avoided.reasons, self.now).into_iter().next()?,
            action: avoided.action,
            instead: self.best_fix(),
        })
    }

    fn best_fix(&self) -> Option<String> {
        let all = self.ruling.all();
        let worked =
            all.filter(|one| one.offered).filter_map(|one| Some((one, one.worked.as_ref()?)));
        let (best, worked) = worked.max_by(|(one, mine), (other, theirs)| {
            let odds = |odds: Option<f64>| odds.unwrap_or(f64::MIN);
            (other.verdict.cmp(&one.verdict))
                .then(odds(one.odds).total_cmp(&odds(other.odds)))
                .then(mine.merit.cmp(&theirs.merit))
        })?;
        let name = if best.action.is_generic { &worked.words } else { &best.action.name };
        Some(format!("{} [{}], in {}", words::excerpt(name, 200), best.verdict, worked.incident))
    }
}

impl App {
    /// The first open incident for which `line` is to be avoided, and why.
    pub async fn guard(&self, line: &str) -> Result<Option<(Incident, Objection)>> {
        let (catalogue, line) = (&self.config.catalogue, &with_recorded_commands(line));
        let is_listed =
            || shell::simple_commands(line).iter().any(|one| catalogue.has_program_of(one));
        // Most of what an agent runs only reads, and must not wait for a team's database.
        if linking::only_reads(line) && !is_listed() {
            return Ok(None);
        }
        let judge = async |incident: Incident| {
            let problem =
                Problem { incident: Some(incident.key.to_string()), ..Problem::default() };
            let objection = self.assess(problem).await?.objection(line, catalogue);
            Ok(objection.map(|objection| (incident, objection)))
        };
        let mut answers =
            stream::iter(self.open_incidents(None).await?).map(judge).buffered(AT_ONCE);
        let mut trouble = match shell::simple_commands(line).len() {
            ..=MOST_COMMANDS => Ok(None),
            _ => Err(Error::usage(format!("only its first {MOST_COMMANDS} commands were read"))
                .hint("split it")),
        };
        while let Some(answer) = answers.next().await {
            match answer {
                Ok(None) => {}
                Ok(found) => return Ok(found),
                // One incident that cannot be read must not hide another's failure.
                error => trouble = error,
            }
        }
        trouble
    }
}

/// `faildna run` only warns, so the command that it is given is judged too.
fn with_recorded_commands(line: &str) -> String {
    let given = |command: &Vec<String>| {
        let bare = shell::unwrapped(command);
        let (own, given) = bare.split_at(bare.iter().position(|word| word == "--")?);
        (shell::program(own) == "faildna" && own.iter().any(|word| word == "run"))
            .then(|| format!("{}\n", shell_words::join(given.iter().skip(1))))
    };
    shell::simple_commands(line).iter().filter_map(given).collect::<String>() + line
}
