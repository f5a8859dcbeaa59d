//! Who may use the studio: a page that has the secret, was opened at its own address, and asks for itself.

use std::sync::Mutex;

use anyhow::{Result, anyhow};
use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use ring::rand::SystemRandom;
use subtle::ConstantTimeEq;

use crate::studio::lock;

pub struct Access {
    pub secret: String,
    /// Stands for the secret once. A browser is started with this, since any user of the machine can
    /// read a program's arguments.
    pub ticket: Mutex<Option<String>>,
}

/// 128 random bits, in hexadecimal.
fn random() -> Result<String> {
    let bytes = ring::rand::generate(&SystemRandom::new())
        .map_err(|_| anyhow!("the system gives no random numbers"))?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes.expose())))
}

fn is_same(known: &str, presented: &str) -> bool {
    known.as_bytes().ct_eq(presented.as_bytes()).into()
}

impl Access {
    pub fn new() -> Result<Self> {
        Ok(Self { secret: random()?, ticket: Some(random()?).into() })
    }

    pub fn is_secret(&self, presented: &str) -> bool {
        is_same(&self.secret, presented)
    }

    /// Whether this is the ticket, which it then no longer is.
    pub fn spend_ticket(&self, presented: &str) -> bool {
        lock(&self.ticket).take_if(|ticket| is_same(ticket, presented)).is_some()
    }
}

/// Whether a request names this machine's loopback address, and comes from no other site's page.
/// Another name would be a site that has pointed its own DNS here. Any port will do, for a tunnel.
pub fn is_from_here(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|it| it.to_str().ok()) else { return false };
    let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
    let is_ours = |origin: &axum::http::HeaderValue| *origin == *format!("http://{host}");
    ["127.0.0.1", "localhost"].contains(&name)
        && port.parse::<u16>().is_ok()
        && headers.get_all(ORIGIN).iter().all(is_ours)
}
