//! Words for the things that go wrong.

/// The name or number after it picks one of many that are alike.
#[rustfmt::skip]
pub fn is_one_of_many(word: &str) -> bool {
    matches!(word,
        "host" | "node" | "server" | "instance" | "machine" | "vm" | "user" | "customer" | "shard"
        | "partition" | "broker" | "replica" | "worker" | "core" | "rack" | "member"
        | "task" | "gpu" | "slot" | "thread")
}
