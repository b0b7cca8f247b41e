//! The HTTP client for one address.

use std::time::Duration;

use reqwest::{Client, NoProxy, Proxy, Url, redirect};
use truegreen_evidence::address::is_loopback;

use super::root_cause;
use crate::failure::{Attempt, Cause};
use crate::variables::{Variables, variable};

const TIME_TO_CONNECT: Duration = Duration::from_secs(10);

pub fn for_url(url: &Url, variables: &Variables) -> Attempt<Client> {
    http_client(url, variables).map_err(|why| Cause::Unreachable.because(why))
}

/// It follows no redirect, and takes its proxy from `variables`.
pub fn http_client(url: &Url, variables: &Variables) -> Result<Client, String> {
    #[allow(deprecated, reason = "ring is our one crypto library")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Without `no_proxy`, the client would read the process's own proxy variables.
    let mut builder = Client::builder()
        .no_proxy()
        .redirect(redirect::Policy::none())
        .connect_timeout(TIME_TO_CONNECT)
        .user_agent(concat!("truegreen/", env!("CARGO_PKG_VERSION")));
    if let Some(address) = proxy_for(url, variables) {
        let proxy = Proxy::all(address).map_err(|_| "the proxy's address is not a URL")?;
        builder = builder.proxy(proxy.no_proxy(in_either_case(variables, "no_proxy").and_then(NoProxy::from_string)));
    } else if url.scheme() == "http" {
        // A local server must work on a machine that has no certificates to load.
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(root_cause)
}

fn proxy_for<'a>(url: &Url, variables: &'a Variables) -> Option<&'a str> {
    let for_scheme = in_either_case(variables, &format!("{}_proxy", url.scheme()));
    for_scheme.or_else(|| in_either_case(variables, "all_proxy")).filter(|_| !is_loopback(url))
}

fn in_either_case<'a>(variables: &'a Variables, name: &str) -> Option<&'a str> {
    variable(variables, name).or_else(|| variable(variables, &name.to_uppercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_other_machines_are_reached_through_a_proxy() {
        let variables = Variables::from([("HTTPS_PROXY".into(), "secure".into()), ("all_proxy".into(), "any".into())]);
        let proxy = |url| proxy_for(&Url::parse(url).unwrap(), &variables);
        assert_eq!(proxy("https://models.example"), Some("secure"));
        assert_eq!(proxy("http://127.models.example"), Some("any"));
        for url in ["http://localhost:1", "https://llm.localhost", "http://127.0.0.2", "http://[::1]", "http://0.0.0.0"]
        {
            assert_eq!(proxy(url), None, "{url}");
        }
    }
}
