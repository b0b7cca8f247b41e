//! `--wait-for`: holds the run until the app answers.

use std::time::{Duration, Instant};

use reqwest::{Client, Url, redirect};
use truegreen_evidence::address::is_loopback;
use truegreen_evidence::text::root_cause;
use truegreen_evidence::{Interruption, Problem, Result};

use crate::supervisor::{TICK, runtime};
use crate::{Journal, Stop};

const TIME_TO_ANSWER: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct AppUrl(Url);

pub enum Waited {
    Up,
    /// With the last thing that went wrong.
    NeverUp(String),
    Interrupted(Interruption),
}

impl AppUrl {
    pub fn parse(text: &str) -> Result<Self> {
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).map(Self).ok_or_else(|| {
            let help = "Give the whole address, as in `--wait-for http://localhost:3000/health`.";
            Problem::bad_argument("--wait-for needs an http or https URL.", help)
        })
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn wait(&self, until: Instant, journal: &mut dyn Journal, stop: &Stop) -> Result<Waited> {
        runtime()?.block_on(async {
            let client = self.client()?;
            let mut last = "it did not answer".to_owned();
            let mut ticks = tokio::time::interval(TICK);
            let mut probe = Box::pin(self.probe(&client, Duration::ZERO));
            while Instant::now() < until {
                tokio::select! {
                    answer = &mut probe => match answer {
                        Ok(()) => return Ok(Waited::Up),
                        Err(why) => (last, probe) = (why, Box::pin(self.probe(&client, TICK))),
                    },
                    _ = ticks.tick() => match stop.requested().or(journal.tick()) {
                        Some(Interruption::Deadline) => break,
                        Some(why) => return Ok(Waited::Interrupted(why)),
                        None => {}
                    },
                }
            }
            Ok(Waited::NeverUp(last))
        })
    }

    fn client(&self) -> Result<Client> {
        #[allow(
            deprecated,
            reason = "ring is our one crypto library, and a status check needs no post-quantum key exchange"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // Only the status is read, and development servers sign their own certificates.
        let builder = Client::builder().danger_accept_invalid_certs(true).redirect(redirect::Policy::none());
        let builder = if is_loopback(&self.0) { builder.no_proxy() } else { builder };
        builder.timeout(TIME_TO_ANSWER).build().map_err(Problem::internal)
    }

    /// The statuses that count are those of Playwright's `webServer.url`.
    async fn probe(&self, client: &Client, after: Duration) -> std::result::Result<(), String> {
        tokio::time::sleep(after).await;
        match client.get(self.0.clone()).send().await {
            Ok(response) if (200..=403).contains(&response.status().as_u16()) => Ok(()),
            Ok(response) => Err(format!("it answered {}", response.status())),
            Err(error) => Err(root_cause(&error)),
        }
    }
}
