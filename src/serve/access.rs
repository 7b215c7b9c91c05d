//! Who may call: whoever has the token, or without one, programs on this host.

use std::net::SocketAddr;

use axum::http::{
    HeaderMap, StatusCode,
    header::{AUTHORIZATION, HOST, ORIGIN},
};
use base64::prelude::{BASE64_STANDARD, Engine};
use faildna::{
    error::{Error, Result},
    provider::http::is_loopback,
};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::routes::Failure;

#[derive(Clone, Copy)]
pub enum Access {
    /// The token's hash: comparing hashes hides its length too.
    Token([u8; 32]),
    Loopback,
}

fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

fn password(credentials: &str) -> Option<String> {
    let decoded = String::from_utf8(BASE64_STANDARD.decode(credentials).ok()?).ok()?;
    Some(decoded.split_once(':')?.1.to_owned())
}

impl Access {
    pub fn new(addresses: &[SocketAddr], token: Option<&SecretString>) -> Result<Self> {
        match (token, addresses.iter().find(|address| !address.ip().is_loopback())) {
            (Some(token), _) => Ok(Self::Token(hash(token.expose_secret()))),
            (None, None) => Ok(Self::Loopback),
            (None, Some(address)) => {
                Err(Error::usage(format!("{address} is not loopback, so it needs a token"))
                    .hint("set FAILDNA_TOKEN, such as to the output of `openssl rand -hex 32`"))
            }
        }
    }

    pub fn admit(self, headers: &HeaderMap, is_webhook: bool) -> Result<(), Failure> {
        let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        match self {
            Self::Token(expected) => {
                let (scheme, token) =
                    header(AUTHORIZATION).and_then(|v| v.split_once(' ')).unwrap_or_default();
                let token = match scheme.to_lowercase().as_str() {
                    "bearer" => Some(token.trim().to_owned()),
                    // SNS and Azure cannot set a header, only a user and password in the URL.
                    "basic" if is_webhook => password(token.trim()),
                    _ => None,
                };
                if token.is_some_and(|token| hash(&token).ct_eq(&expected).into()) {
                    return Ok(());
                }
                let error = Error::usage("the token is missing or wrong");
                Err(Failure(
                    StatusCode::UNAUTHORIZED,
                    error.hint("send `Authorization: Bearer TOKEN`"),
                ))
            }
            // A web page can reach loopback, but its browser names the page's own site in these.
            Self::Loopback => {
                if header(HOST).is_none_or(|host| is_loopback(&format!("http://{host}")))
                    && header(ORIGIN).is_none_or(is_loopback)
                {
                    return Ok(());
                }
                let error = Error::usage("without a token, Host and Origin must name loopback");
                Err(Failure(
                    StatusCode::FORBIDDEN,
                    error.hint("call 127.0.0.1, or set FAILDNA_TOKEN"),
                ))
            }
        }
    }
}
