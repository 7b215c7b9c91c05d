//! Common programs that have subcommands.

pub(super) struct Tool {
    programs: &'static str,
    /// The options whose value could be taken for a subcommand. They say where it acts, or as whom.
    pub valued: &'static str,
    /// The subcommands that have their own. Alone, they only list.
    groups: &'static str,
    /// The subcommands that only read, and the options that do so in place of one.
    reading: &'static str,
}

const TOOLS: [Tool; 8] = [
    Tool {
        programs: "systemctl supervisorctl",
        valued: "-H --host -M --machine -p -t -c -s",
        groups: "",
        reading: "status show cat is-active is-enabled is-failed list-units list-timers --failed",
    },
    Tool {
        programs: "kubectl oc k",
        valued: "-n --namespace --context --kubeconfig --cluster --as -s --server --request-timeout",
        groups: "rollout config auth",
        reading: "get describe logs top explain events version cluster-info diff status history \
            wait can-i whoami view get-contexts current-context use-context",
    },
    Tool {
        programs: "docker docker-compose podman crictl nerdctl",
        valued: "-H --host -c --context -f --file -p --project-name -n --namespace",
        groups: "compose container image network node service system volume",
        reading: "ps logs inspect stats top images info version events ls df",
    },
    Tool {
        programs: "helm",
        valued: "-n --namespace --kube-context --kubeconfig",
        groups: "repo",
        reading: "list ls status history get show diff",
    },
    Tool {
        programs: "git",
        valued: "-C -c",
        groups: "branch remote",
        reading: "status log diff show blame grep fetch rev-parse",
    },
    Tool {
        programs: "redis-cli valkey-cli",
        valued: "-h -p -s -a -u -n -r -i --user --pass --cacert --cert --key --pattern",
        groups: "client cluster config memory slowlog",
        reading: "ping info get dbsize keys scan ttl type llen monitor role list nodes len usage \
            stats doctor --stat --bigkeys --scan",
    },
    Tool {
        programs: "nginx apachectl",
        valued: "-c -p",
        groups: "",
        reading: "-t -T -v configtest",
    },
    Tool {
        programs: "ip",
        valued: "-n",
        groups: "a addr address r route link neigh",
        reading: "show list get",
    },
];

pub(super) fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

impl Tool {
    pub fn of(program: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| has(tool.programs, program))
    }

    /// Only the subcommand counts: a deployment may well be called `auth` or `events`.
    pub fn only_reads(&self, arguments: &[String]) -> bool {
        let (mut words, mut is_in_group) = (arguments.iter(), false);
        while let Some(word) = words.next() {
            match word.to_lowercase() {
                _ if has(self.valued, word) => drop(words.next()),
                _ if word.starts_with('-') => {}
                group if !is_in_group && has(self.groups, &group) => is_in_group = true,
                subcommand => return has(self.reading, &subcommand),
            }
        }
        is_in_group || arguments.iter().any(|option| has(self.reading, option))
    }
}
