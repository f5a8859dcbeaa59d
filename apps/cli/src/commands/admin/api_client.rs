//! Finds a server's HTTP port and its token, and calls it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use setpiece_ops::api::answers::ErrorAnswer;
use setpiece_ops::data_folder::{ADDRESS_FILE, TOKEN_FILE};
use ureq::http::Response;

use crate::commands::serve::ServerSettings;
use crate::commands::serve::startup::reachable;

const TIMEOUT: Duration = Duration::from_secs(60);
/// Bytes in an answer: the standings of a very large league.
const MAX_ANSWER_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
#[group(id = "server")]
#[command(next_help_heading = "Which server")]
pub struct Args {
    /// Its HTTP address [default: that of the server running from the data folder]
    #[arg(long, global = true, value_name = "ADDR", env = "SETPIECE_HTTP")]
    http: Option<String>,
    /// Its admin token [default: admin.token in the data folder]
    #[arg(long, global = true, value_name = "TOKEN", env = "SETPIECE_ADMIN_TOKEN")]
    #[arg(hide_env_values = true)]
    admin_token: Option<String>,
    /// Its data folder [default: setpiece/server in your data folder]
    #[arg(long, global = true, value_name = "FOLDER", env = "SETPIECE_DATA")]
    data: Option<PathBuf>,
    /// Its settings file, to take these from
    #[arg(long, global = true, value_name = "FILE", env = "SETPIECE_CONFIG")]
    config: Option<PathBuf>,
}

pub struct ApiClient {
    agent: ureq::Agent,
    address: String,
    authorization: String,
}

/// A successful answer. It is kept whole, so that `--json` shows fields that this release lacks.
pub struct ApiAnswer(Value);

impl ApiAnswer {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.0).context("the server did not answer as Setpiece does")
    }

    pub fn pretty(&self) -> String {
        format!("{:#}\n", self.0)
    }
}

impl ApiClient {
    pub fn find(args: &Args) -> Result<Self> {
        let mut settings = ServerSettings::of_file(args.config.as_deref())?;
        settings.data = args.data.clone().or(settings.data);
        let kept = |name, flag| {
            let path = settings.data_folder()?.join(name);
            let bytes = std::fs::read(&path).with_context(|| {
                format!(
                    "start the server, or give its --data or {flag}: cannot read `{}`",
                    path.display()
                )
            })?;
            anyhow::Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
        };
        let address = match &args.http {
            Some(text) => address(text.trim())?,
            None if settings.http.is_some() && settings.http_address().port() != 0 => {
                reachable(settings.http_address()).to_string()
            }
            None => kept(ADDRESS_FILE, "--http")?.trim().to_owned(),
        };
        let token = match args.admin_token.as_ref().or(settings.admin_token.as_ref()) {
            Some(token) => token.clone(),
            None => kept(TOKEN_FILE, "--admin-token")?,
        };
        // The token must not go to a proxy, nor wherever a redirection points.
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
        let agent = config.http_status_as_error(false).timeout_global(Some(TIMEOUT)).build().into();
        Ok(Self { agent, address, authorization: format!("Bearer {}", token.trim()) })
    }

    pub fn get(&self, path: &str, query: &[(&str, String)]) -> Result<ApiAnswer> {
        let request = self.agent.get(self.url(path)).header("authorization", &self.authorization);
        self.read(request.query_pairs(query.iter().map(|(key, value)| (key, value))).call())
    }

    pub fn post(&self, path: &str, body: &impl Serialize) -> Result<ApiAnswer> {
        let request = self.agent.post(self.url(path)).header("authorization", &self.authorization);
        self.read(request.content_type("application/json").send(serde_json::to_string(body)?))
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}/api/{path}", self.address)
    }

    fn read(&self, sent: Result<Response<ureq::Body>, ureq::Error>) -> Result<ApiAnswer> {
        let unreachable = || format!("cannot reach a server's HTTP port at {}", self.address);
        let mut response = sent.with_context(unreachable)?;
        let bytes = response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec();
        let answer = serde_json::from_slice::<Value>(&bytes.with_context(unreachable)?).ok();
        let (answer, status) = (answer.filter(Value::is_object), response.status());
        match answer {
            Some(answer) if status.is_success() => Ok(ApiAnswer(answer)),
            Some(answer) if let Ok(refusal) = ErrorAnswer::deserialize(&answer) => {
                bail!("{}", refusal.error)
            }
            Some(_) | None => bail!("{} answered {status}, and not as Setpiece does", self.address),
        }
    }
}

/// Takes what `serve --http` takes, what its banner prints, and host names too.
fn address(text: &str) -> Result<String> {
    if text.starts_with("https://") {
        bail!("the HTTP port has no TLS; reach it through an SSH tunnel or kubectl port-forward");
    }
    let text = text.strip_prefix("http://").unwrap_or(text).trim_end_matches('/');
    let mut settings = ServerSettings::default();
    settings.http = text.parse().ok();
    Ok(match settings.http {
        Some(_) => reachable(settings.http_address()).to_string(),
        None if text.contains(':') => text.to_owned(),
        None => format!("{text}:{}", setpiece_protocol::DEFAULT_PORT),
    })
}
