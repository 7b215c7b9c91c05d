//! The broad family of an action.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Restart,
    Rollback,
    Scale,
    RaiseLimit,
    Failover,
    FlushCache,
    FreeDisk,
    Disable,
    BlockTraffic,
    ReplaceNode,
    KillWork,
    RotateCredentials,
    Restore,
    ConfigChange,
    DeployFix,
    #[default]
    Other,
}

impl Kind {
    pub const ALL: [Self; 16] = [
        Self::Restart,
        Self::Rollback,
        Self::Scale,
        Self::RaiseLimit,
        Self::Failover,
        Self::FlushCache,
        Self::FreeDisk,
        Self::Disable,
        Self::BlockTraffic,
        Self::ReplaceNode,
        Self::KillWork,
        Self::RotateCredentials,
        Self::Restore,
        Self::ConfigChange,
        Self::DeployFix,
        Self::Other,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Restart => "restart",
            Self::Rollback => "rollback",
            Self::Scale => "scale",
            Self::RaiseLimit => "raise_limit",
            Self::Failover => "failover",
            Self::FlushCache => "flush_cache",
            Self::FreeDisk => "free_disk",
            Self::Disable => "disable",
            Self::BlockTraffic => "block_traffic",
            Self::ReplaceNode => "replace_node",
            Self::KillWork => "kill_work",
            Self::RotateCredentials => "rotate_credentials",
            Self::Restore => "restore",
            Self::ConfigChange => "config_change",
            Self::DeployFix => "deploy_fix",
            Self::Other => "other",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace([' ', '-'], "_");
        Self::ALL.into_iter().find(|kind| kind.as_str() == name).ok_or_else(|| {
            format!("unknown kind {text:?}; use one of {}", Self::ALL.map(Self::as_str).join(", "))
        })
    }
}
