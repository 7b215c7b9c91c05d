//! Exit codes. Scripts rely on them.

use std::process::ExitCode;

use faildna::{
    app::End,
    error::Blame,
    gate::{Authorization, Refusal, Verdict},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done,
    Error,
    Usage,
    Avoid,
    NeedsPerson,
    Nothing,
    Unresolved,
    /// That of the command which `run` ran.
    Passed(u8),
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Error => 1,
            Self::Usage => 2,
            Self::Avoid => 3,
            Self::NeedsPerson => 4,
            Self::Nothing => 5,
            Self::Unresolved => 6,
            Self::Passed(code) => code,
        }
    }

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
        Self::from(exit.code())
    }
}
