//! Whose an address is.

use url::{Host, Url};

/// Servers print 0.0.0.0 as their address, and people paste it.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// As a browser tells sites apart, so ports and subdomains do not count.
pub fn site(url: &Url) -> Option<&str> {
    match url.host()? {
        Host::Domain(_) if is_loopback(url) => Some("localhost"),
        Host::Domain(name) => psl::domain_str(name).or(Some(name)),
        _ => url.host_str(),
    }
}
