//! Exit codes. Scripts rely on them.

use std::process::ExitCode;

use faildna::{
    app::End,
    error::Blame,
    gate::{Authorization, Refusal, Verdict},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Error = 1,
    Usage = 2,
    Avoid = 3,
    NeedsPerson = 4,
    Nothing = 5,
    Unresolved = 6,
}

impl Exit {
    pub fn error_if(has_failed: bool) -> Self {
        if has_failed { Self::Error } else { Self::Done }
    }

    pub fn of_check(answer: &Authorization) -> Self {
        match (answer.refusal(), answer.verdict) {
            (None, _) => Self::Done,
            (Some(Refusal::UnlinkedFailure), _) => Self::NeedsPerson,
            (Some(_), Verdict::Avoid) => Self::Avoid,
            (Some(_), Verdict::Untried) => Self::Nothing,
            (Some(_), Verdict::Review | Verdict::Use) => Self::NeedsPerson,
        }
    }
}

impl From<Blame> for Exit {
    fn from(blame: Blame) -> Self {
        match blame {
            Blame::Usage => Self::Usage,
            Blame::NeedsPerson => Self::NeedsPerson,
            Blame::Failure => Self::Error,
        }
    }
}

impl From<End> for Exit {
    fn from(end: End) -> Self {
        match end {
            End::Fixed | End::Advised => Self::Done,
            End::Avoid => Self::Avoid,
            End::NeedsPerson | End::Declined => Self::NeedsPerson,
            End::NothingChosen => Self::Nothing,
            End::Unresolved => Self::Unresolved,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
