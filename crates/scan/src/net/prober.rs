//! Asks a server about a link, one redirect at a time.

use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, COOKIE, LOCATION};
use reqwest::{Client, Method, Response, redirect};
use truegreen_evidence::{Problem, Result};
use url::Url;

use super::{Barrier, Proxy};
use crate::checks::links::is_safe_to_follow;
use crate::facts::Cookie;

const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
const MOST_HOPS: usize = 10;
const LARGEST_PAGE: usize = 5_000_000;
/// Many servers refuse a client that does not look like a browser.
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; truegreen/", env!("CARGO_PKG_VERSION"), ")");

#[derive(Debug, Clone, PartialEq)]
pub enum Reached {
    /// `html` is there if it was asked for, and is not too large.
    Answer {
        status: u16,
        is_page: bool,
        html: Option<String>,
    },
    Barred(Barrier),
    Loop,
    /// It redirects to an address that would log out or change something.
    Unsafe,
    BadCertificate,
    NoAnswer,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Probe {
    /// Each redirect's status and where it leads.
    pub hops: Vec<(u16, Url)>,
    pub reached: Reached,
}

#[derive(Clone)]
pub struct Prober {
    client: Client,
    proxy: Proxy,
}

impl Prober {
    pub fn new(proxy: &Proxy, trusts_any_certificate: bool) -> Result<Self> {
        #[allow(deprecated, reason = "ring is our one crypto library")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let way = reqwest::Proxy::all(format!("socks5h://127.0.0.1:{}", proxy.port)).map_err(Problem::internal)?;
        let builder = || {
            let builder = Client::builder().no_proxy().proxy(way.clone()).redirect(redirect::Policy::none());
            builder.timeout(TIME_TO_ANSWER).user_agent(USER_AGENT).danger_accept_invalid_certs(trusts_any_certificate)
        };
        // A local server must work on a machine that has no certificates to load.
        let client = builder().build().or_else(|_| builder().tls_certs_only([]).build()).map_err(Problem::internal)?;
        Ok(Self { client, proxy: proxy.clone() })
    }

    /// `cookies` go only to `home`'s origin.
    pub async fn probe(&self, link: Url, reads_html: bool, home: &Url, cookies: &[Cookie]) -> Probe {
        let (mut hops, mut url) = (Vec::new(), link);
        let reached = loop {
            let cookies = if url.origin() == home.origin() { cookies } else { &[] };
            let response = match self.ask(&url, reads_html, cookies).await {
                Ok(response) => response,
                Err(reached) => break reached,
            };
            let next =
                response.headers().get(LOCATION).and_then(|to| url.join(&String::from_utf8_lossy(to.as_bytes())).ok());
            match next.filter(|next| response.status().is_redirection() && next.scheme().starts_with("http")) {
                None => break answer(response, reads_html).await,
                Some(next) if !is_safe_to_follow(&next, "") => break Reached::Unsafe,
                Some(_) if hops.len() == MOST_HOPS => break Reached::Loop,
                Some(next) => {
                    hops.push((response.status().as_u16(), next.clone()));
                    url = next;
                }
            }
        };
        Probe { hops, reached }
    }

    /// Many servers answer HEAD wrongly, so only GET can say that a link is broken.
    async fn ask(&self, url: &Url, reads_html: bool, cookies: &[Cookie]) -> std::result::Result<Response, Reached> {
        let send = |method: Method| {
            let request = self.client.request(method, url.clone()).header("accept", "text/html,*/*;q=0.8");
            let pairs: Vec<String> =
                cookies.iter().filter(|it| it.is_for(url)).map(|it| format!("{}={}", it.name, it.value)).collect();
            if pairs.is_empty() { request } else { request.header(COOKIE, pairs.join("; ")) }.send()
        };
        let result = match if reads_html { None } else { Some(send(Method::HEAD).await) } {
            Some(Ok(response)) if response.status().as_u16() < 400 || response.status() == 429 => Ok(response),
            Some(Err(error)) if error.is_connect() => Err(error),
            _ => send(Method::GET).await,
        };
        result.map_err(|error| match self.proxy.barrier_to(url) {
            Some(barrier) => Reached::Barred(barrier),
            None if format!("{error:?}").contains("Certificate") => Reached::BadCertificate,
            None => Reached::NoAnswer,
        })
    }
}

async fn answer(mut response: Response, reads_html: bool) -> Reached {
    let is_download =
        response.headers().get("content-disposition").is_some_and(|it| it.as_bytes().starts_with(b"attachment"));
    let is_page = !is_download
        && response
            .headers()
            .get(CONTENT_TYPE)
            .is_none_or(|it| String::from_utf8_lossy(it.as_bytes()).contains("html"));
    let (mut bytes, mut is_whole) = (Vec::new(), false);
    while reads_html && is_page && !is_whole && bytes.len() <= LARGEST_PAGE {
        match response.chunk().await {
            Ok(Some(chunk)) => bytes.extend(chunk),
            Ok(None) => is_whole = true,
            Err(_) => break,
        }
    }
    Reached::Answer {
        status: response.status().as_u16(),
        is_page,
        html: is_whole.then(|| String::from_utf8_lossy(&bytes).into_owned()),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::sync::mpsc;

    use super::*;
    use crate::net::Guard;

    /// Answers each request's first line with a head, and tells of that line.
    fn server(address: &str, head: impl Fn(&str) -> String + Send + 'static) -> (u16, mpsc::Receiver<String>) {
        let (listener, (tell, heard)) = (TcpListener::bind((address, 0)).unwrap(), mpsc::channel());
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let lines: Vec<String> =
                    BufReader::new(&client).lines().map_while(|it| it.ok()).take_while(|it| !it.is_empty()).collect();
                let _ = tell.send(lines.join("\n"));
                let _ = write!(client, "HTTP/1.1 {}\r\nconnection: close\r\n\r\n", head(&lines[0]));
            }
        });
        (port, heard)
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn each_hop_is_guarded_and_get_has_the_last_word() {
        let (other, heard_by_other) = server("127.0.0.2", |_| "200 OK".to_owned());
        let (own, heard) = server("127.0.0.1", move |line| match line.split(' ').take(2).collect::<Vec<_>>()[..] {
            [_, "/away"] => format!("302 Found\r\nlocation: http://inner.test:{other}/"),
            [_, "/loop"] => "302 Found\r\nlocation: /loop".to_owned(),
            [_, "/leave"] => "302 Found\r\nlocation: /logout".to_owned(),
            ["HEAD", _] => "405 No".to_owned(),
            _ => "200 OK".to_owned(),
        });
        let mut guard =
            Guard::knowing(&[("shop.test", "127.0.0.1"), ("www.shop.test", "127.0.0.1"), ("inner.test", "127.0.0.2")]);
        guard.allow("shop.test");
        let prober = Prober::new(&Proxy::start(guard).unwrap(), false).unwrap();
        let home = Url::parse(&format!("http://shop.test:{own}/")).unwrap();
        let cookies = [Cookie {
            name: "sid".into(),
            value: "1".into(),
            domain: ".shop.test".into(),
            path: "/".into(),
            ..Cookie::default()
        }];
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let reached =
            |link: &str| runtime.block_on(prober.probe(home.join(link).unwrap(), false, &home, &cookies)).reached;

        assert_eq!(
            reached(&format!("//www.shop.test:{own}/")),
            Reached::Answer { status: 200, is_page: true, html: None }
        );
        assert!(heard.try_iter().all(|request| !request.contains("sid=1")));
        assert_eq!(
            ["/away", "/loop", "/leave"].map(reached),
            [Reached::Barred(Barrier::Private), Reached::Loop, Reached::Unsafe]
        );
        assert!(heard.try_iter().all(|request| request.contains("sid=1") && !request.contains("/logout")));
        assert_eq!(heard_by_other.try_iter().count(), 0);
    }
}
