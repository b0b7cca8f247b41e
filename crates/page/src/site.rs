//! Whose an address is.

use truegreen_evidence::address::is_loopback;
use url::{Host, Url};

/// As a browser tells sites apart, so ports and subdomains do not count.
pub fn site(url: &Url) -> Option<&str> {
    match url.host()? {
        Host::Domain(_) if is_loopback(url) => Some("localhost"),
        Host::Domain(name) => psl::domain_str(name).or(Some(name)),
        _ => url.host_str(),
    }
}

/// Of two hosts' names.
pub fn is_same_site(a: &str, b: &str) -> bool {
    let whose = |host: &str| {
        let url = Url::parse(&format!("http://{host}")).ok()?;
        if is_loopback(&url) { Some("localhost") } else { site(&url) }.map(str::to_owned)
    };
    whose(a) == whose(b)
}

#[cfg(test)]
mod tests {
    use super::is_same_site;

    #[test]
    fn a_public_suffix_is_nobodys() {
        assert!(is_same_site("api.shop.co.uk", "shop.co.uk") && is_same_site("127.0.0.1", "localhost"));
        assert!(!is_same_site("tracker.co.uk", "shop.co.uk"));
    }
}
