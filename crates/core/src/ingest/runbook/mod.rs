//! The steps of a runbook in Markdown or shell, each with its line.

mod markdown;
mod prose;
#[cfg(test)]
mod tests;

use super::limits;
use crate::{
    error::{Error, Result},
    lexicon::text,
    linking::shell,
    sorting::Sorting,
};

const MOST_BYTES: usize = 1 << 20;

text::patterns! {
    MARKUP = r"(?m)^\s*(```|~~~|[-*+] |\d+[.)] |#{2,6} \w|={3,}\s*$)";
    LABEL = r"^(runbook|playbook)( for)?\s*[:–—-]?\s+|\s*[:–—-]?\s+(runbook|playbook)$";
    COLOUR = r"\x1b\[[0-9;]*[a-z]";
    DIRECTIVE = r"^(!|shellcheck |-\*-|vim?:|copyright|spdx-)";
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Runbook {
    /// From its front matter, else its title; a script's title is its first comment.
    pub symptoms: String,
    /// From its front matter.
    pub service: String,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// Where it starts, counted from one.
    pub line: usize,
    pub form: Form,
    /// It may be taken instead of the step before it, as after `||`.
    pub is_alternative: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Form {
    Command(Vec<String>),
    /// A clause that tells the reader to do something.
    Prose(String),
}

impl Runbook {
    pub fn parse(content: &str, file: &str) -> Result<Self> {
        if content.len() > MOST_BYTES {
            return Err(limits::too_large("the runbook", MOST_BYTES).hint("split it"));
        }
        if content.trim().is_empty() {
            return Err(Error::new("the runbook is empty").hint("check the path"));
        }
        let content = COLOUR.replace_all(content, "");
        let content = (content.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
            .replace('\r', "\n")
            .replace('\u{a0}', " ");
        let extension = file.rsplit_once('.').unwrap_or_default().1.to_lowercase();
        let is_script = match extension.as_str() {
            "md" | "markdown" | "mdx" | "txt" => false,
            "sh" | "bash" | "zsh" | "ksh" => true,
            _ => content.starts_with("#!") || !MARKUP.is_match(&content),
        };
        let mut runbook =
            if is_script { Self::of_script(&content) } else { markdown::read(&content) };
        runbook.symptoms = LABEL.replace_all(runbook.symptoms.trim(), "").into_owned();
        runbook.steps.order_by_key(|step| step.line);
        Ok(runbook)
    }

    fn of_script(script: &str) -> Self {
        let lines = script.lines().map(str::trim);
        let head = lines.filter(|line| !line.is_empty() && !line.starts_with("set "));
        let mut comments = head.map_while(|line| line.strip_prefix('#')).map(str::trim);
        let title = comments.find(|text| text::word_count(text) > 0 && !DIRECTIVE.is_match(text));
        Self {
            symptoms: title.unwrap_or_default().to_owned(),
            service: String::new(),
            steps: script_steps(script, 1, &mut shell::Variables::new()),
        }
    }
}

fn script_steps(script: &str, first_line: usize, variables: &mut shell::Variables) -> Vec<Step> {
    let step = |shell::Found { line, words, is_alternative }| Step {
        line,
        form: Form::Command(words),
        is_alternative,
    };
    shell::script(script, first_line, variables).into_iter().map(step).collect()
}
