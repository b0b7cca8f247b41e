//! Where an address leads.

use url::{Host, Url};

/// Servers print 0.0.0.0 as their address, and people paste it.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback() || address.is_unspecified(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_that_looks_local_is_not() {
        let is_local = |host: &str| super::is_loopback(&format!("http://{host}:80").parse().unwrap());
        assert!(
            ["localhost", "a.localhost", "127.1.2.3", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"]
                .into_iter()
                .all(is_local)
        );
        assert!(!["127.example.com", "localhost.example.com", "10.0.0.1"].into_iter().any(is_local));
    }
}
