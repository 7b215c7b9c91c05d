//! What the name of a variable, key, flag or column says about its value.

use super::scan::listed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Says {
    /// `routing_key`, `session`: as often something else.
    Perhaps,
    /// `pass`, `API_TOKEN_BILLING`.
    Likely,
    /// A secret that a machine made: `token`, `api_key`.
    Secret,
    /// A secret that a person chose, and that can look like anything.
    Password,
}

/// Each name that says anything holds one of these.
pub const STEMS: &str = "pass pw secret token key cred auth cookie session sessid sig salt pepper \
    psk jwt bearer";
pub const FOREIGN_PASSWORDS: [&str; 15] = [
    "密码",
    "密碼",
    "口令",
    "密钥",
    "パスワード",
    "비밀번호",
    "пароль",
    "Пароль",
    "contraseña",
    "senha",
    "kennwort",
    "wachtwoord",
    "mot de passe",
    "hasło",
    "şifre",
];

const PASSWORD_ENDS: &str = "password passwd passphrase passcode passwort pass pwd bindpw rootpw \
    masterauth";
const NO_PASSWORDS: &str = "bypass compass surpass overpass underpass trespass encompass askpass \
    pgpass lastpass multipass nopasswd htpasswd chpasswd oldpwd";
const SECRET_ENDS: &str = "secret token credential credentials cred creds";
/// Before `key`, these make it a secret.
const SECRET_KEYS: &str = "api access secret private priv master encryption encrypt signing \
    license licence auth hmac gossip unseal aes jwt sas";
const LIKELY_KEYS: &str = "account app application client service integration subscription shared \
    session admin write storage webhook deploy ssh tls ssl recovery consumer role root ingest";
const PLAIN_KEYS: &str = "cache partition idempotency idempotence primary foreign public pub group \
    dedup deduplication object row sort issue s3 shard hash host project lock message incident \
    alert correlation unique index kms site publishable redis";
/// Before the stem, these say that it is no secret, or only the name of one.
const PLAIN_KINDS: &str = "next page pagination continuation cancellation cancel fencing resume \
    sync idempotency max min num per no ask has is skip existing pull tls use require prompt \
    fastcgi uwsgi grpc first second render automount";
/// After the stem, these say that the value is a fact about the secret.
const FACTS: &str = "file files path dir name names id ids ref refs arn url uri endpoint host port \
    ttl expiry expires expiration expired lifetime age timeout length len size count limit total \
    type kind format version policy method mode provider source store backend header field param \
    prefix env var command cmd stdin enabled required error err exception status reset rotation \
    at date time seconds ms algorithm alg encryption issuer audience scope user username manager \
    bucket usage fingerprint helper service server";
/// After the stem, these change nothing.
const VARIANTS: &str = "base data value val string str text plain plaintext raw hash b base64 hex \
    enc encoded prod production prd staging stage stg dev test qa uat live old new current \
    previous primary secondary replica admin root ro rw confirmation confirm key v";
const COMPLAINTS: &str = "invalid expired bad wrong missing unexpected unknown incorrect";

/// The words of `DB_PASSWORD`, `db-password` or `DBPassword`.
pub fn parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for word in super::scan::words(name) {
        let (mut start, mut previous) = (0, ' ');
        let mut letters = word.char_indices().peekable();
        while let Some((at, letter)) = letters.next() {
            let is_before_lower = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            if at > 0 && letter.is_uppercase() && (previous.is_lowercase() || is_before_lower) {
                parts.extend(word.get(start..at));
                start = at;
            }
            previous = letter;
        }
        parts.extend(word.get(start..));
    }
    parts
}

/// Whether `word` names a fact about a secret, such as its `id` or its `file`.
pub fn is_fact(word: &str) -> bool {
    parts(word).last().is_some_and(|last| listed(FACTS, last)) && !listed("user username at", word)
}

pub fn says(name: &str) -> Option<Says> {
    let lowered: Vec<_> = parts(name).into_iter().map(str::to_ascii_lowercase).collect();
    let mut parts: Vec<_> = lowered.iter().map(String::as_str).collect();
    let mut most = Says::Password;
    while let Some(part) = parts.pop() {
        let part = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let previous = parts.last().copied().unwrap_or_default();
        if let Some(says) = stem_says(previous, part) {
            let is_plain = listed(PLAIN_KINDS, previous) && !part.ends_with("key");
            let is_error = parts.iter().any(|part| listed(COMPLAINTS, part));
            return (!is_plain).then(|| says.min(if is_error { Says::Likely } else { most }));
        }
        if part == "id" && listed("secret session", previous) {
            most = Says::Perhaps;
        } else if listed(FACTS, part) {
            return None;
        } else if !part.is_empty() && !listed(VARIANTS, part) {
            // `token-refresher` and `secret.go` are a program and a file.
            let is_variable = name.contains('_') || name.contains(char::is_uppercase);
            most = most.min(if is_variable { Says::Likely } else { Says::Perhaps });
        }
    }
    None
}

fn stem_says(previous: &str, part: &str) -> Option<Says> {
    let ends_in = |ends: &str| ends.split_ascii_whitespace().any(|end| part.ends_with(end));
    let kind_of_key =
        part.strip_suffix("key").map(|own| if own.is_empty() { previous } else { own });
    Some(match (part, kind_of_key) {
        ("pass" | "pw" | "auth", _) if previous.is_empty() => Says::Likely,
        ("auth", _) if previous == "rediscli" => Says::Password,
        ("auth" | "authorization" | "bearer", _) => Says::Likely,
        ("pw" | "psk", _) => Says::Password,
        _ if listed(NO_PASSWORDS, part) => return None,
        _ if ends_in(PASSWORD_ENDS) => Says::Password,
        _ if ends_in(SECRET_ENDS) => Says::Secret,
        (_, Some(kind)) if listed(SECRET_KEYS, kind) => Says::Secret,
        (_, Some(kind)) if listed(LIKELY_KEYS, kind) => Says::Likely,
        (_, Some(kind)) if listed(PLAIN_KEYS, kind) => return None,
        (_, Some(_)) => Says::Perhaps,
        _ if ends_in("sessionid sessid") => Says::Perhaps,
        _ if listed("cookie session sig signature salt pepper jwt", part) => Says::Perhaps,
        _ if listed("passwords secrets tokens keys", part) => Says::Perhaps,
        _ => return None,
    })
}

/// Names whose value has always been taken out of an environment or of labels, whatever it was.
/// Stored ones are compared with today's, so these stay.
pub fn always_hides(name: &str) -> bool {
    const ENDS: &str = "password passwd _pass secret token api_key apikey access_key secret_key \
        private_key _pw _pwd passphrase credential credentials";
    let name = name.to_ascii_lowercase().replace(['-', '.'], "_");
    ENDS.split_ascii_whitespace().any(|end| name.ends_with(end))
}
