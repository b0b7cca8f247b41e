//! Which addresses a page may lead us to: public ones, and the private ones that the target itself has.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs};
use std::sync::Arc;

pub type Resolver = Arc<dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync>;

/// Why no connection was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Barrier {
    Private,
    /// With `--offline`.
    Elsewhere,
    UnknownName,
    Refused,
    Unreachable,
}

#[derive(Clone)]
pub struct Guard {
    resolve: Resolver,
    /// The hosts that the user named, each with the addresses that it had then. They are not looked up again.
    named: Vec<(String, Vec<IpAddr>)>,
    is_offline: bool,
}

impl Guard {
    pub fn new(is_offline: bool) -> Self {
        let resolve = |name: &str| Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect());
        Self { resolve: Arc::new(resolve), named: Vec::new(), is_offline }
    }

    /// Gives the addresses that `host` has, which may be reached from now on.
    pub fn allow(&mut self, host: &str) -> Vec<IpAddr> {
        let mut addresses = self.look_up(host).unwrap_or_default();
        // `localhost`, 127.0.0.1, ::1 and 0.0.0.0 are four names for one server.
        if addresses.iter().any(|address| address.is_unspecified() || LOCALHOST.contains(address)) {
            addresses.retain(|address| !address.is_unspecified());
            addresses.extend(LOCALHOST.into_iter().filter(|address| !addresses.contains(address)).collect::<Vec<_>>());
        }
        self.named.push((host.to_owned(), addresses.clone()));
        addresses
    }

    /// The addresses to connect to. A name is not to be looked up again, or it could answer otherwise.
    pub fn admit(&self, host: &str) -> Result<Vec<IpAddr>, Barrier> {
        let is_own = |address: &IpAddr| self.named.iter().any(|(_, own)| own.contains(address));
        let named =
            self.named.iter().find(|(name, _)| bare(name) == bare(host)).map(|(_, addresses)| addresses.clone());
        let addresses = match named.or_else(|| literal(host)) {
            Some(addresses) => addresses,
            None if self.is_offline => return Err(Barrier::Elsewhere),
            None => self.look_up(host).unwrap_or_default(),
        };
        let admitted: Vec<IpAddr> =
            addresses.iter().copied().filter(|it| is_own(it) || (is_public(*it) && !self.is_offline)).collect();
        match addresses.first() {
            None => Err(Barrier::UnknownName),
            Some(first) if admitted.is_empty() => {
                Err(if is_public(*first) { Barrier::Elsewhere } else { Barrier::Private })
            }
            Some(_) => Ok(admitted),
        }
    }

    fn look_up(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        literal(host).map_or_else(|| (self.resolve)(host), Ok).map(|all| all.iter().map(IpAddr::to_canonical).collect())
    }
}

const LOCALHOST: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

fn bare(host: &str) -> &str {
    host.trim_matches(['[', ']']).trim_end_matches('.')
}

/// What needs no looking up.
fn literal(host: &str) -> Option<Vec<IpAddr>> {
    let host = bare(host);
    let is_localhost = host == "localhost" || host.ends_with(".localhost");
    host.parse().ok().map(|address: IpAddr| vec![address.to_canonical()]).or(is_localhost.then(|| LOCALHOST.to_vec()))
}

pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let is_special = matches!(
                address.octets(),
                [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..] | [168, 63, 129, 16]
            );
            !(is_special || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => {
            let within = |high: u16, low: u16| is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into());
            match address.segments() {
                // These two carry an IPv4 address, and Teredo hides one.
                [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => within(high, low),
                [0x2001, 0, ..] => false,
                [first, ..] => (0x2000..0x4000).contains(&first),
            }
        }
    }
}

#[cfg(test)]
impl Guard {
    /// Knows only these names, each with its addresses between spaces.
    pub fn knowing(names: &'static [(&'static str, &'static str)]) -> Self {
        let resolve = |name: &str| {
            let (_, addresses) = names.iter().find(|(known, _)| *known == name).ok_or(io::ErrorKind::NotFound)?;
            Ok(addresses.split(' ').map(|address| address.parse().unwrap()).collect())
        };
        Self { resolve: Arc::new(resolve), ..Self::new(false) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    const NAMES: &[(&str, &str)] = &[
        ("staging.test", "10.0.0.5"),
        ("api.staging.test", "10.0.0.5"),
        ("router.test", "10.0.0.1"),
        ("public.test", "203.0.113.7"),
        ("mixed.test", "127.0.0.1 203.0.113.7"),
    ];

    fn admitted(guard: &Guard, host: &str) -> Result<String, Barrier> {
        guard.admit(host).map(|all| all.iter().map(IpAddr::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn only_the_targets_own_private_address_is_reached() {
        let mut guard = Guard::knowing(NAMES);
        guard.allow("staging.test");
        for (host, expected) in [
            ("api.staging.test", Ok("10.0.0.5")),
            ("10.0.0.5", Ok("10.0.0.5")),
            ("public.test", Ok("203.0.113.7")),
            ("mixed.test", Ok("203.0.113.7")),
            ("router.test", Err(Barrier::Private)),
            ("a.localhost.", Err(Barrier::Private)),
            ("[::ffff:10.0.0.1]", Err(Barrier::Private)),
            ("nowhere.test", Err(Barrier::UnknownName)),
        ] {
            assert_eq!(admitted(&guard, host), expected.map(str::to_owned), "{host}");
        }
    }

    #[test]
    fn localhost_is_one_address_in_all_its_spellings() {
        let mut guard = Guard::knowing(&[]);
        guard.allow("127.0.0.1");
        assert!(["localhost", "[::1]"].iter().all(|host| guard.admit(host).is_ok()));
        assert_eq!(
            ["127.0.0.2", "0.0.0.0"].map(|host| guard.admit(host)),
            [Err(Barrier::Private), Err(Barrier::Private)]
        );
    }

    #[test]
    fn a_public_target_cannot_turn_private() {
        let has_answered = AtomicBool::new(false);
        let resolve = move |_: &str| {
            Ok(vec![if has_answered.swap(true, Ordering::SeqCst) { [10, 0, 0, 1] } else { [203, 0, 113, 7] }.into()])
        };
        let mut guard = Guard { resolve: Arc::new(resolve), ..Guard::new(false) };
        guard.allow("shop.test");
        assert_eq!(admitted(&guard, "shop.test"), Ok("203.0.113.7".to_owned()));
        assert_eq!(admitted(&guard, "www.shop.test"), Err(Barrier::Private));
    }

    #[test]
    fn offline_looks_up_no_other_name() {
        let guard = Guard { resolve: Arc::new(|_| panic!("it was looked up")), ..Guard::new(true) };
        assert_eq!(
            ["public.test", "203.0.113.7"].map(|host| guard.admit(host)),
            [Err(Barrier::Elsewhere), Err(Barrier::Elsewhere)]
        );
    }

    #[test]
    fn knows_the_private_ranges() {
        let private = "0.0.0.0 10.1.1.1 100.64.0.1 127.9.9.9 169.254.1.1 172.31.0.1 192.168.0.1 198.18.0.1 224.0.0.1 \
            255.255.255.255 :: ::1 fc00::1 fd12::1 fe80::1 ff02::1 ::ffff:192.168.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1";
        let public = "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 64:ff9b::cb00:7107";
        for (addresses, expected) in [(private, false), (public, true)] {
            addresses.split_whitespace().for_each(|it| assert_eq!(is_public(it.parse().unwrap()), expected, "{it}"));
        }
    }
}
