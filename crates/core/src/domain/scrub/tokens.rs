//! Secrets that say what they are: vendors' tokens, webhook addresses and password hashes.

use super::{
    scan::{self, Place, head, take},
    values::{self, Look},
};

/// How much of a token it takes to tell it from a name.
const JUDGED: usize = 64;

/// What a secret is made of after its prefix.
#[derive(Clone, Copy)]
pub enum Body {
    /// Letters, digits, `_` and `-`.
    Plain,
    /// Plain parts with dots between.
    Dotted,
    /// Capitals and digits, exactly as many as the least length.
    Capitals,
    Base64,
    /// The fields of a password hash.
    Hash,
    /// The rest of an address. The prefix is no secret, and stays.
    Path,
}

/// The prefixes, the body, and its least length. The tests make an example of each prefix.
pub const SHAPES: [(&str, Body, usize); 12] = [
    // AWS
    ("AKIA ASIA", Body::Capitals, 16),
    // Alibaba Cloud
    ("LTAI", Body::Plain, 12),
    // GitHub, GitLab, npm, PyPI, Docker Hub, Hugging Face, RubyGems, Atlassian, CircleCI, Buildkite
    (
        "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- glptt- npm_ pypi- dckr_pat_ hf_ \
         rubygems_ ATATT ATBB CCIPAT_ bkua_",
        Body::Plain,
        16,
    ),
    // Slack, OpenAI and its likes, Stripe, Shopify, Groq, Linear, Notion, Postman, Brevo, Square
    (
        "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp- sk- sk_live_ sk_test_ rk_live_ rk_test_ \
         whsec_ shpat_ shpss_ gsk_ lin_api_ ntn_ PMAK- xkeysib- sq0atp- sq0csp-",
        Body::Plain,
        16,
    ),
    // Google, DigitalOcean, Grafana, New Relic, Sentry, Tailscale, Pulumi, Supabase, PlanetScale,
    // Aiven, Heroku, Netlify, age
    (
        "AIza GOCSPX- dop_v1_ doo_v1_ dor_v1_ glsa_ NRAK- NRII- sntryu_ tskey- pul- sbp_ pscale_pw_ \
         pscale_tkn_ AVNS_ HRKU- nfp_ AGE-SECRET-KEY-",
        Body::Plain,
        16,
    ),
    // Databricks, Mailgun, PostgreSQL's MD5 passwords
    ("dapi key- md5", Body::Plain, 32),
    // Vault, OpenShift, Doppler, Dynatrace, Terraform Cloud, Google's OAuth, SendGrid
    ("hvs. hvb. hvr. sha256~ dp.st. dp.pt. dt0c01. atlasv1. ya29. SG.", Body::Dotted, 20),
    // A JSON web token
    ("eyJ", Body::Dotted, 20),
    // Grafana Cloud, Sentry, and the Base64 of each kind of PEM private key
    (
        "glc_ sntrys_ LS0tLS1CRUdJTiBSU0EgUFJJ LS0tLS1CRUdJTiBQUkl LS0tLS1CRUdJTiBFQyBQUkl \
         LS0tLS1CRUdJTiBPUEVOU1NI",
        Body::Base64,
        20,
    ),
    // htpasswd, shadow, LDAP, PostgreSQL, Django
    (
        "$1$ $2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$ $argon2 {SHA} {SSHA} SCRAM-SHA-256$ pbkdf2_sha256$",
        Body::Hash,
        20,
    ),
    // Slack, Discord, Teams, Feishu, Zapier
    (
        "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/ \
         /api/webhooks/ /webhookb2/ /bot/v2/hook/ hooks.zapier.com/hooks/catch/",
        Body::Path,
        8,
    ),
    // Telegram, PagerDuty, Healthchecks
    ("api.telegram.org/bot pagerduty.com/integration/ hc-ping.com/", Body::Path, 20),
];

pub fn find(prefix: Place<'_>, body: Body, least: usize) -> Option<&str> {
    let is_inside = |c: char| {
        c.is_ascii_alphanumeric()
            || match body {
                Body::Plain => "_-".contains(c),
                Body::Dotted => "_-.=".contains(c),
                Body::Capitals => false,
                Body::Base64 => "+/=_".contains(c),
                Body::Hash => "$./+=,:".contains(c),
                Body::Path => "_-/@:%".contains(c),
            }
    };
    let start = take(head(prefix.after(), JUDGED), is_inside).0;
    let is_one = || match body {
        Body::Capitals => start.len() == least && !start.contains(char::is_lowercase),
        Body::Path => start.contains(char::is_numeric) || start.contains(char::is_uppercase),
        Body::Hash => scan::words(start).any(|field| field.len() >= 8),
        // `sk-learn-worker-7d9f8b6c5d-x2x4q` is a pod, and `npm_config_registry` a variable.
        _ => {
            scan::words(start).any(|part| part.len() > 10 && values::look(part) >= Look::Mixed)
                || values::look(start) == Look::Random
        }
    };
    // `cache-key-` and `idempotency-key-` go before any hash.
    let is_suffix = least == 32 && prefix.all_before().ends_with(['-', '_']);
    let starts_right = matches!(body, Body::Path) || prefix.starts_word() && !is_suffix;
    if start.len() < least || !starts_right || !is_one() {
        return None;
    }
    let rest = take(prefix.after(), is_inside).0.trim_end_matches(['.', ',', ':']);
    Some(match body {
        Body::Path => rest,
        // The fields of a shadow file go on after the hash.
        Body::Hash if !prefix.text.starts_with("SCRAM") => {
            prefix.through(take(rest, |c| c != ':').0)
        }
        _ => prefix.through(rest),
    })
}
