"""Short reports, put together from model-written parts.

A network that has seen only whole stories judges a remedy by its place in them. In these, the same
remedy in the same place works, fails or is never done, and only the words around it tell which.
"""

import random
from collections.abc import Callable

COUNT = 300
SYMPTOMS = [
    "Sign-in requests timed out for most users",
    "The billing API answered with 500s for half an hour",
    "Search results took over twenty seconds to load",
    "Push notifications stopped going out",
    "The import queue grew without draining",
    "Nightly backups failed with a write error",
    "Video calls dropped after a few seconds",
    "Dashboards showed no data since midnight",
    "Replication lag on the ledger database passed an hour",
    "Customers could not download their invoices",
    "The mobile app showed a blank home screen",
    "Deploys hung at the health check",
    "About a third of webhook deliveries were refused",
    "Staff could not reach the intranet",
]
THINGS = ["API", "scheduler", "indexer", "proxy", "sync service", "gateway", "workers", "broker", "frontend"]
# A kind, a verb as do/did/doing, and what it is done to.
REMEDIES = [
    ("restart", "restart/restarted/restarting", "the {}"),
    ("restart", "reboot/rebooted/rebooting", "the host"),
    ("restart", "bounce/bounced/bouncing", "the {}"),
    ("rollback", "roll back/rolled back/rolling back", "the {} release"),
    ("rollback", "revert/reverted/reverting", "yesterday's change"),
    ("scale", "scale out/scaled out/scaling out", "the {}"),
    ("scale", "add/added/adding", "two more replicas"),
    ("raise_limit", "raise/raised/raising", "the memory limit of the {}"),
    ("raise_limit", "double/doubled/doubling", "the connection pool"),
    ("failover", "fail over/failed over/failing over", "to the standby"),
    ("failover", "fail over/failed over/failing over", "the {}"),
    ("failover", "shift/shifted/shifting", "traffic to the other region"),
    ("flush_cache", "flush/flushed/flushing", "the {} cache"),
    ("free_disk", "remove/removed/removing", "old snapshots from the volume"),
    ("free_disk", "delete/deleted/deleting", "leftover temp files"),
    ("disable", "turn off/turned off/turning off", "the new ranking flag"),
    ("disable", "pause/paused/pausing", "the backfill"),
    ("block_traffic", "block/blocked/blocking", "the crawler's addresses"),
    ("block_traffic", "throttle/throttled/throttling", "the noisiest tenant"),
    ("replace_node", "replace/replaced/replacing", "the faulty node"),
    ("kill_work", "cancel/cancelled/cancelling", "the long-running query"),
    ("kill_work", "discard/discarded/discarding", "the malformed job"),
    ("rotate_credentials", "renew/renewed/renewing", "the {} certificate"),
    ("restore", "restore/restored/restoring", "the table from backup"),
    ("config_change", "correct/corrected/correcting", "the {} endpoint setting"),
    ("config_change", "lower/lowered/lowering", "the batch size"),
    ("deploy_fix", "ship/shipped/shipping", "a patch for the {}"),
    ("other", "rebuild/rebuilt/rebuilding", "the index"),
    ("other", "reseat/reseated/reseating", "the uplink cable"),
]
TELLINGS = {
    "success": [
        "We {did}, and the trouble never came back.",
        "We {did}. The alert has not fired since.",
        "We {did} and the failures did not recur.",
        "We {did}, but we saw no more errors afterwards.",
        "We {did}. Nothing has gone wrong since.",
        "We {did}. This had no impact on running jobs. Service was normal again.",
        "We {did}, with no effect on other tenants, and everything recovered.",
        "We {did}. No data was lost, and nobody has complained again.",
        "The fix was to {do}.",
        "In the end the answer was to {do}.",
        "{Did}, all fine now.",
        "{Did}; user says it works.",
        "{Doing} sorted it out.",
        "{Doing}: that did it.",
        "On-call {did}. Graphs are back to normal.",
    ],
    "failure": [
        "We {did}. It made no difference.",
        "We {did}, which got us nowhere.",
        "We {did}. Same as before.",
        "We {did}, but the errors did not go away.",
        "{Did}, no joy.",
        "{Did}. Still broken.",
        "{Doing} did not change anything.",
        "{Doing}: nothing.",
        "{Doing} was no use either.",
        "On-call {did}. No better.",
    ],
    "harmful": [
        "We {did}. That made it worse.",
        "{Doing} only doubled the errors.",
        "{Doing}: much worse.",
    ],
    "temporary": ["We {did}. Ten minutes later it was all back.", "{Doing} helped, but not for long."],
}
NEVER_DONE = [
    "We thought about {doing}, and chose not to.",
    "We considered {doing} but did not go ahead.",
    "We did not {do}, since that would have lost work.",
    "We never {did}.",
    "Someone proposed {doing}; it was ruled out as too risky.",
    "{Doing} would not have helped.",
    "There was no need to {do}.",
    "Next time we should {do} sooner.",
]
CAUSED = [
    "At noon we {did} as planned, and soon afterwards requests began to fail.",
    "The trouble started when we {did}.",
    "We had {did} the evening before, which set it off.",
]
AFTERMATH = [
    "Other regions were not affected.",
    "There was no effect on open sessions.",
    "It did not happen again.",
    "We have not seen it since.",
    "No customer data was touched.",
]
FAILED_HEADINGS = ["What didn't work", "What did not help", "Things that didn't work"]
FIXED_HEADINGS = ["What worked", "Resolution", "Fix"]

Tell = Callable[[str, str], str]


def teller(chance: random.Random) -> Tell:
    """Fills a telling with a remedy of a kind that the report has not had, marked if it has an outcome."""
    unused = chance.sample(REMEDIES, len(REMEDIES))

    def tell(telling: str, outcome: str) -> str:
        kind, verbs, target = unused[0]
        unused[:] = [one for one in unused if one[0] != kind]
        target = target.format(chance.choice(THINGS))
        forms = {name: f"{verb} {target}" for name, verb in zip(("do", "did", "doing"), verbs.split("/"), strict=True)}
        forms |= {name.title(): words[0].upper() + words[1:] for name, words in forms.items()}
        return telling.format_map({n: f"[[{words}|{kind}|{outcome}]]" if outcome else words for n, words in forms.items()})

    return tell


def story(chance: random.Random) -> str:
    tell, symptom = teller(chance), chance.choice(SYMPTOMS)
    opening = f"=== {symptom.lower()}\n# Incident of {chance.randint(1, 28)} June 2025\n\n<<{symptom}.>>\n\n"
    if chance.random() < 0.15:
        item = chance.choice(["- {Doing}\n", "- {Did}\n"])
        failed = "".join(tell(item, "failure") for _ in range(chance.randint(1, 4)))
        lists = [f"## {chance.choice(FAILED_HEADINGS)}\n\n{failed}", f"## {chance.choice(FIXED_HEADINGS)}\n\n"]
        lists[1] += tell(item, "success")
        return opening + "\n".join(chance.sample(lists, 2))
    outcomes = chance.choices(list(TELLINGS), weights=[2, 8, 1, 1], k=chance.randint(0, 3))
    outcomes.insert(len(outcomes) if chance.random() < 0.6 else 0, "success" if chance.random() < 0.8 else "failure")
    steps = [tell(chance.choice(TELLINGS[outcome]), outcome) for outcome in outcomes]
    if chance.random() < 0.45:
        steps.insert(chance.randint(0, len(steps)), tell(chance.choice(NEVER_DONE), ""))
    if chance.random() < 0.15:
        steps.insert(0, tell(chance.choice(CAUSED), ""))
    steps += chance.sample(AFTERMATH, chance.randint(0, 2))
    if chance.random() < 0.3:
        return opening + "## Timeline\n\n" + "".join(f"- 09:{10 + 7 * at} {step}\n" for at, step in enumerate(steps))
    return opening + " ".join(steps) + "\n"


def stories() -> str:
    chance = random.Random(0)
    return "\n".join(story(chance) for _ in range(COUNT))
