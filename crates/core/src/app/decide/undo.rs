//! Offering to take back what did not help.

use super::{
    News, Question, Session,
    act::{Turn, while_held},
};
use crate::{
    domain::{Attempt, Correction, Incident, UNDONE, UNFINISHED, command_line},
    error::Result,
    exec::{Ending, Plan, PlannedStep},
};

impl Session<'_> {
    /// Offers the undos of the first `done` steps, the last first, until one is declined or breaks.
    pub(super) async fn offer_undo(
        &mut self,
        plan: &Plan,
        done: usize,
        incident: &Incident,
        attempt: &Attempt,
    ) -> Result<()> {
        let steps = plan.steps().iter().take(done).rev();
        let mut last_word = None;
        for (step, command) in steps.filter_map(|step| Some((step, step.undo()?))) {
            if !self.is_attended() {
                self.note(format!("{} ran; to undo it: {}", step.name, command_line(command)));
                continue;
            }
            let is_wanted = self.operator.confirm(Question::Undo(command));
            let note = if is_wanted { self.undo(plan, step, command).await? } else { None };
            let Some(note) = note else { break };
            self.note(note.clone());
            if last_word.insert(note) != UNDONE {
                break;
            }
        }
        let Some(mut note) = last_word else { return Ok(()) };
        if attempt.could_not_finish() {
            note = format!("{UNFINISHED}broke off; the steps before it: {note}");
        }
        self.app
            .correct(incident, attempt, Correction { note, ..attempt.restated() })
            .await
            .map(drop)
    }

    /// How it went, unless someone else is at work.
    async fn undo(
        &mut self,
        plan: &Plan,
        step: &PlannedStep,
        command: &[String],
    ) -> Result<Option<String>> {
        let Turn::Taken(guard) = self.take_turn(&format!("the undo of {}", step.name)).await?
        else {
            return Ok(None);
        };
        self.operator.tell(News::Running(command));
        let runner = self.own_runner();
        let undo = runner.undo_step(plan, step, |line| self.operator.tell(News::Output(line)));
        let ending = while_held(undo, &runner, self.app.interrupt(), guard.as_ref()).await;
        let note = match (ending, guard.as_ref().and_then(|guard| guard.loss())) {
            (Ending::Succeeded, _) => UNDONE.to_owned(),
            (Ending::Interrupted, Some(loss)) => format!("undo was stopped: {loss}"),
            (ending, _) => format!("undo {ending}"),
        };
        if let Some(guard) = guard {
            guard.release().await;
        }
        Ok(Some(note))
    }
}
