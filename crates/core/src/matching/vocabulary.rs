//! What the matcher knows of on-call English. The lists are model-written.

/// Folded words that carry no subject.
#[rustfmt::skip]
pub fn is_filler(word: &str) -> bool {
    matches!(word,
        "about" | "actually" | "after" | "again" | "all" | "almost" | "already" | "also" | "am"
        | "an" | "and" | "any" | "anything" | "are" | "aren" | "around" | "as" | "at" | "be"
        | "because" | "been" | "before" | "being" | "both" | "but" | "by" | "can" | "cannot"
        | "cant" | "could" | "couldn" | "did" | "didn" | "do" | "does" | "doesn" | "doing" | "don"
        | "during" | "each" | "even" | "every" | "everything" | "few" | "for" | "from" | "get"
        | "gets" | "getting" | "got" | "had" | "has" | "hasn" | "have" | "having" | "he" | "her"
        | "here" | "his" | "how" | "if" | "in" | "into" | "is" | "isn" | "it" | "its" | "just"
        | "ll" | "may" | "me" | "might" | "more" | "most" | "mostly" | "my" | "nearly" | "no"
        | "not" | "now" | "of" | "on" | "only" | "or" | "other" | "our" | "over" | "per" | "please"
        | "re" | "really" | "she" | "should" | "since" | "so" | "some" | "still" | "such" | "than"
        | "that" | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this"
        | "those" | "through" | "to" | "until" | "us" | "ve" | "very" | "via" | "was" | "wasn"
        | "we" | "were" | "what" | "when" | "where" | "which" | "while" | "who" | "why" | "will"
        | "with" | "won" | "wont" | "would" | "yet" | "you" | "your"
        | "http" | "https" | "www")
        || is_foreign_filler(word)
}

/// The commonest of German, French, Spanish, Portuguese, Turkish and Russian.
#[rustfmt::skip]
pub fn is_foreign_filler(word: &str) -> bool {
    matches!(word,
        "auf" | "bei" | "das" | "dem" | "den" | "der" | "ein" | "eine" | "im" | "ist" | "kein"
        | "keine" | "mit" | "nicht" | "und" | "von" | "zu" | "au" | "avec" | "dans" | "de" | "des"
        | "du" | "en" | "et" | "la" | "le" | "les" | "ne" | "pas" | "sur" | "un" | "une" | "con"
        | "da" | "del" | "el" | "em" | "esta" | "las" | "los" | "nao" | "para" | "por" | "que"
        | "se" | "uma" | "una" | "bir" | "bu" | "cok" | "icin" | "ile" | "на" | "не" | "по" | "из")
}

/// Folded words that make the number before them a quantity.
#[rustfmt::skip]
pub fn is_unit(word: &str) -> bool {
    matches!(word,
        "ms" | "millisecond" | "milliseconds" | "s" | "sec" | "secs" | "second" | "seconds" | "m"
        | "min" | "mins" | "minute" | "minutes" | "h" | "hr" | "hrs" | "hour" | "hours" | "day"
        | "days" | "week" | "weeks" | "am" | "pm" | "percent" | "bytes" | "kb" | "mb" | "gb" | "tb"
        | "kib" | "mib" | "gib" | "tib" | "rps" | "qps" | "times")
}

/// Folded words that only say when.
#[rustfmt::skip]
pub fn is_calendar(word: &str) -> bool {
    matches!(word,
        "jan" | "january" | "feb" | "february" | "mar" | "march" | "apr" | "april" | "may" | "jun"
        | "june" | "jul" | "july" | "aug" | "august" | "sep" | "sept" | "september" | "oct"
        | "october" | "nov" | "november" | "dec" | "december" | "mon" | "monday" | "tue"
        | "tuesday" | "wed" | "wednesday" | "thu" | "thursday" | "fri" | "friday" | "sat"
        | "saturday" | "sun" | "sunday" | "utc" | "gmt" | "cet" | "cest" | "est" | "edt" | "pst"
        | "pdt" | "today" | "tonight" | "yesterday")
}

/// Names with a digit that are not hosts or ids.
#[rustfmt::skip]
pub fn is_technical_name(word: &str) -> bool {
    matches!(word,
        "2fa" | "amd64" | "arm64" | "auth0" | "base64" | "e2e" | "ec2" | "ext4" | "http2" | "http3"
        | "i18n" | "ipv4" | "ipv6" | "k3s" | "k8s" | "md5" | "oauth2" | "p50" | "p90" | "p95"
        | "p99" | "psycopg2" | "route53" | "s3" | "sha1" | "sha256" | "sqlite3" | "utf8" | "x509")
}

#[rustfmt::skip]
pub fn is_top_level_domain(word: &str) -> bool {
    matches!(word,
        "ai" | "app" | "cloud" | "cn" | "co" | "com" | "corp" | "de" | "dev" | "edu" | "eu"
        | "example" | "fr" | "gov" | "internal" | "io" | "jp" | "lan" | "local" | "net" | "org"
        | "prod" | "svc" | "test" | "tr" | "uk" | "us")
}

/// The usual spelling of a folded word.
#[rustfmt::skip]
pub fn usual_spelling(word: &str) -> &str {
    match word {
        "db" | "dbs" => "database",
        "pg" | "postgresql" | "psql" => "postgres",
        "mongo" => "mongodb",
        "k8s" | "kube" => "kubernetes",
        "cert" | "certs" => "certificate",
        "ssl" => "tls",
        "conn" | "conns" => "connection",
        "config" | "configs" | "conf" => "configuration",
        "auth" | "authn" => "authentication",
        "creds" => "credentials",
        "mem" | "ram" => "memory",
        "msg" | "msgs" => "message",
        "req" | "reqs" => "request",
        "repo" | "repos" => "repository",
        "app" | "apps" => "application",
        "prod" => "production",
        "release" => "deploy",
        "err" | "errs" => "error",
        "failure" | "failures" => "fail",
        "max" | "maxed" => "maximum",
        "expiry" | "expiration" => "expire",
        "mail" | "mails" => "email",
        "signin" | "logon" => "login",
        "crashlooping" | "crashloops" => "crashloop",
        "oomkilled" | "oomkill" | "oomkills" | "ooms" | "oomed" | "ooming" => "oom",
        "hung" => "hang",
        "slowly" | "slower" | "sluggish" => "slow",
        other => other,
    }
}

/// The one word that two neighbours also spell.
pub fn compound(first: &str, second: &str) -> Option<&'static str> {
    Some(match (first, second) {
        ("time" | "times" | "timed" | "timing", "out" | "outs") => "timeout",
        ("log" | "logging" | "sign" | "signing", "in") => "login",
        ("crash", "loop" | "loops" | "looping") => "crashloop",
        ("file", "system" | "systems") => "filesystem",
        ("health", "check" | "checks") => "healthcheck",
        ("back", "off") => "backoff",
        _ => return None,
    })
}

/// Stems that fit nearly any incident.
#[rustfmt::skip]
pub fn is_generic(stem: &str) -> bool {
    matches!(stem,
        "affect" | "alert" | "appear" | "applic" | "back" | "bad" | "broke" | "broken" | "caus"
        | "come" | "complain" | "critic" | "current" | "custom" | "degrad" | "due"
        | "error" | "everyon" | "except" | "experienc" | "fail" | "fatal" | "fine" | "fire" | "give"
        | "go" | "goe" | "happen" | "healthi" | "hit" | "impact" | "incid" | "investig" | "issu"
        | "keep" | "like" | "look" | "lot" | "nobodi" | "normal" | "noth" | "ok" | "outag"
        | "peopl" | "problem" | "product" | "report" | "return" | "say" | "see" | "seem" | "servic"
        | "show" | "someth" | "sometim" | "sudden" | "system" | "thing" | "throw" | "tri" | "unabl"
        | "up" | "user" | "warn" | "went" | "work" | "wrong")
}

/// Stems that are rare in English and everywhere in operations.
#[rustfmt::skip]
pub fn is_everyday(stem: &str) -> bool {
    matches!(stem,
        "api" | "client" | "cluster" | "contain" | "deploy" | "down" | "environ" | "host" | "instanc"
        | "kubernet" | "log" | "namespac" | "node" | "pod" | "request" | "resourc" | "server" | "site"
        | "status" | "updat" | "version" | "websit")
}

/// Folded words that stand beside the name of one thing among many: `namespace billing`.
#[rustfmt::skip]
pub fn is_label(word: &str) -> bool {
    matches!(word,
        "bucket" | "cluster" | "container" | "controller" | "daemonset" | "database" | "deployment"
        | "device" | "env" | "environment" | "host" | "instance" | "interface" | "job" | "namespace"
        | "node" | "pod" | "queue" | "region" | "service" | "statefulset" | "tenant" | "topic"
        | "volume" | "zone")
}

/// The data store or broker that a folded word names.
#[rustfmt::skip]
pub fn backend(word: &str) -> Option<&str> {
    match usual_spelling(word) {
        "pgbouncer" => Some("postgres"),
        "mariadb" => Some("mysql"),
        "valkey" => Some("redis"),
        "opensearch" => Some("elasticsearch"),
        name @ ("cassandra" | "clickhouse" | "dynamodb" | "elasticsearch" | "etcd" | "kafka"
        | "memcached" | "mongodb" | "mysql" | "postgres" | "rabbitmq" | "redis" | "sqlite" | "sqs"
        | "zookeeper") => Some(name),
        _ => None,
    }
}

pub fn is_preposition(word: &str) -> bool {
    matches!(word, "at" | "by" | "for" | "from" | "in" | "of" | "on" | "to")
}

/// The resource or mechanism that a stem blames, alone or with the stem before it.
#[rustfmt::skip]
pub fn fault(before: &str, stem: &str) -> Option<&'static str> {
    Some(match (before, stem) {
        (_, "disk" | "enospc") | ("out" | "free" | "storag", "space") | ("space", "left")
        | ("volum" | "filesystem" | "partit", "full") => "disk",
        (_, "inod") => "inodes",
        (_, "memori" | "oom" | "heap" | "enomem" | "maxmemori") => "memory",
        (_, "cpu") => "CPU",
        (_, "certif" | "tls" | "x509") => "certificates",
        (_, "dns" | "nxdomain" | "servfail" | "coredn") => "DNS",
        (_, "deadlock" | "lock") => "locks",
        (_, "clock" | "ntp") => "the clock",
        ("cpu", "throttl") => return None,
        (_, "quota" | "throttl" | "ratelimit") | ("rate", "limit") | ("mani", "request") => "quotas",
        (_, "emfil") | ("open", "file") | ("file", "descriptor") => "file descriptors",
        (_, "errimagepul") | ("imag", "pull") | ("pull", "imag") => "image pulls",
        (_, "forbidden" | "unauthor" | "eacc" | "permiss") | ("access", "deni") => "permissions",
        ("mani" | "maximum" | "out" | "exhaust", "connect") | ("mani", "client")
        | ("connect", "pool" | "limit" | "exhaust" | "slot" | "maximum") => "connection limits",
        _ => return None,
    })
}
