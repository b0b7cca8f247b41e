//! The spec of a finding: it fails while the problem is there, and passes once it is mended.

use truegreen_evidence::text::shorten;
use url::Url;

use super::{Spec, Style, Test, path_of, quoted, slug};
use crate::checks::{performance, weight};
use crate::finding::{Check, PageFinding};
use crate::stable;

/// How much longer than in the scan a test watches for something that came by itself.
const MARGIN_MS: u64 = 1_000;

/// What is done before the page is opened, and what after.
struct Body {
    title: String,
    before: String,
    after: String,
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_ascii_alphanumeric() || "-_%=,:@~ ".contains(c) => c.to_string(),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    text.chars().map(escape).collect()
}

/// Matches that address on any port, and after its hash has changed.
fn pattern(subject: &str) -> String {
    let Ok(url) = Url::parse(subject) else { return format!("/{}/", escaped(subject)) };
    let path: Vec<String> = stable::path(&url).split(stable::HASH).map(escaped).collect();
    let host = if url.path() == "/" {
        format!("{}(:\\d+)?", escaped(url.host_str().unwrap_or_default()))
    } else {
        String::new()
    };
    format!("/{host}{}([?#]|$)/", path.join("[\\w-]+"))
}

/// None for a kind of finding that this version does not know.
pub fn of_finding(finding: &PageFinding, style: &Style) -> Option<Spec> {
    let page = Url::parse(finding.pages.first()?).ok()?;
    let subject = finding.subject.as_deref().unwrap_or_default();
    let name = Url::parse(subject).map_or(subject.to_owned(), |url| url.path().to_owned());
    let writer = Writer { finding, style, subject, name, pattern: pattern(subject) };
    let Body { title, before, after } = match finding.check {
        Check::Console => writer.console(),
        Check::Links => writer.link(),
        Check::Accessibility => writer.accessibility(),
        Check::Performance => writer.vital(),
        Check::Seo => writer.seo(),
        Check::SecurityHeaders => writer.header(),
        Check::Cookies => writer.cookie(),
        Check::MixedContent => writer.mixed_content(),
        Check::Weight => writer.weight(),
    }?;
    let lines =
        Some(before + "\n").filter(|it| it != "\n").into_iter().chain(style.open(&page)).chain([after]).collect();
    let imports = Vec::from_iter(
        (finding.check == Check::Accessibility).then(|| format!("import axe from {};", quoted(&style.axe))),
    );
    let test = Test { title: format!("{} {}", path_of(&page), shorten(&title, 100)), fixtures: "page", lines };
    Some(Spec {
        name: format!("{}-{}", slug(&finding.code), slug(finding.id.get(..6)?)),
        text: style.file("@playwright/test", &imports, &[test]),
    })
}

struct Writer<'a> {
    finding: &'a PageFinding,
    style: &'a Style,
    subject: &'a str,
    /// The subject in short.
    name: String,
    /// For a subject that is an address.
    pattern: String,
}

fn body(title: impl Into<String>, before: impl Into<String>, after: impl Into<String>) -> Option<Body> {
    Some(Body { title: title.into(), before: before.into(), after: after.into() })
}

impl Writer<'_> {
    fn list(&self, name: &str) -> String {
        format!("const {name}{} = [];", self.style.typed(": string[]"))
    }

    fn watch_ms(&self) -> u64 {
        (self.finding.seen_at_ms.unwrap_or_default() + MARGIN_MS).next_multiple_of(500)
    }

    /// Nothing says when a page has done all that it will, so this waits for the event and is glad if none comes.
    fn linger(&self, event: &str, condition: &str) -> String {
        let timeout = self.watch_ms();
        format!(
            "// It may come after the page has loaded.\nawait page.waitForEvent('{event}', {{ predicate: () => {condition}, timeout: {timeout} }}).catch(() => {{}});"
        )
    }

    /// It is gone once it is mended, so it may never come.
    fn await_element(&self, selector: &str) -> String {
        format!(
            "// A script may add it after the page has loaded.\nawait page.locator({}).first().waitFor({{ state: 'attached', timeout: {} }}).catch(() => {{}});",
            quoted(selector),
            self.watch_ms()
        )
    }

    fn console(&self) -> Option<Body> {
        let Self { name, pattern, .. } = self;
        // Playwright gives an error's name apart from its message.
        let words = self
            .subject
            .split_once("Error: ")
            .filter(|_| self.finding.code == "script-error")
            .map_or(self.subject, |(_, rest)| rest);
        let gist = quoted(stable::gist(words));
        let (title, event, list, listeners) = match self.finding.code.as_str() {
            "script-error" => (
                format!("does not throw {}", self.subject),
                "pageerror",
                "errors",
                format!(
                    "page.on('pageerror', (error) => {{\n  if (String(error).includes({gist})) errors.push(error.message);\n}});"
                ),
            ),
            "failed-request" => (
                format!("has no failing request for {name}"),
                "response",
                "failures",
                format!(
                    "const address = {pattern};\npage.on('response', (answer) => {{\n  if (address.test(answer.url()) && answer.status() >= 400) failures.push(`${{answer.status()}} ${{answer.url()}}`);\n}});\npage.on('requestfailed', (request) => {{\n  const why = request.failure()?.errorText;\n  if (address.test(request.url()) && why !== 'net::ERR_ABORTED') failures.push(`${{why}} ${{request.url()}}`);\n}});"
                ),
            ),
            code @ ("console-error" | "console-warning") => (
                format!("does not log {}", self.subject),
                "console",
                "messages",
                format!(
                    "page.on('console', (message) => {{\n  if ({}.test(message.type()) && message.text().includes({gist})) messages.push(message.text());\n}});",
                    if code == "console-error" { "/error|assert/" } else { "/warning/" }
                ),
            ),
            _ => return None,
        };
        body(
            title,
            format!("{}\n{listeners}", self.list(list)),
            format!("{}\nexpect({list}).toEqual([]);", self.linger(event, &format!("{list}.length > 0"))),
        )
    }

    fn link(&self) -> Option<Body> {
        let Self { name, pattern, .. } = self;
        let wait = self.await_element(self.finding.selector.as_deref()?);
        let anchors = self.style.typed(": HTMLAnchorElement[]");
        let links = format!(
            "{wait}\nconst links = await page.locator('a[href], area[href]').evaluateAll((all{anchors}) => all.map((link) => link.href));"
        );
        let statuses = |options: &str| {
            format!(
                "{links}\nconst statusOf = (link{}) => page.request.get(link{options}).then((answer) => answer.status(), () => 0);\nconst statuses = await Promise.all(links.filter((link) => {pattern}.test(link)).map(statusOf));",
                self.style.typed(": string")
            )
        };
        match self.finding.code.as_str() {
            "broken-link" => body(
                format!("has no broken link to {name}"),
                "",
                statuses("") + "\nexpect(statuses.filter((status) => status === 0 || status >= 400)).toEqual([]);",
            ),
            "redirecting-link" => body(
                format!("has no link to {name} that redirects"),
                "",
                statuses(", { maxRedirects: 0 }")
                    + "\nexpect(statuses.filter((status) => status >= 300 && status < 400)).toEqual([]);",
            ),
            "missing-fragment" => {
                let fragment = Url::parse(self.subject).ok()?.fragment()?.to_owned();
                let id = serde_json::Value::from(percent_encoding::percent_decode_str(&fragment).decode_utf8_lossy());
                let timeout = self.watch_ms();
                let (target, end) = (quoted(&format!("[id={id}], a[name={id}]")), quoted(&format!("#{fragment}")));
                let after = format!(
                    "{links}\n{}\nfor (const link of links.filter((link) => {pattern}.test(link) && link.endsWith({end}))) {{\n  await page.goto(link);\n  await page.locator({target}).first().waitFor({{ state: 'attached', timeout: {timeout} }}).catch(() => dangling.push(link));\n}}\nexpect(dangling).toEqual([]);",
                    self.list("dangling")
                );
                body(format!("has no dangling link to {name}#{fragment}"), "", after)
            }
            _ => None,
        }
    }

    fn accessibility(&self) -> Option<Body> {
        let PageFinding { code, location, pages, .. } = self.finding;
        let innermost = self.finding.selector.as_deref()?.split(", ").filter_map(|one| one.rsplit(" >> ").next());
        let selector = &innermost.collect::<Vec<_>>().join(", ");
        let filter = match self.subject.split_once(" on ").filter(|_| code == "color-contrast") {
            Some((colour, _)) => format!("node.any.some((check) => check.data?.fgColor === {})", quoted(colour)),
            // A position would pass with the next edit, so any element of that tag counts.
            None if selector.contains(":nth-") => {
                let tag = self
                    .subject
                    .trim_start_matches('<')
                    .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
                    .next()?;
                format!("node.element?.matches({})", quoted(if tag.is_empty() { "*" } else { tag }))
            }
            None => format!("node.element?.matches({})", quoted(selector)),
        };
        let frames = match Url::parse(&location.file).ok().filter(|_| !pages.contains(&location.file)) {
            Some(url) if url.scheme().starts_with("http") => {
                format!("page.frames().filter((frame) => {}.test(frame.url()))", pattern(url.as_str()))
            }
            Some(_) => "page.frames().slice(1)".to_owned(),
            None => "[page.mainFrame()]".to_owned(),
        };
        let wait = self.await_element(if pages.contains(&location.file) { selector } else { "iframe" });
        let window = if self.style.is_typescript { "(window as unknown as { axe: typeof axe })" } else { "window" };
        let after = format!(
            "{wait}\n{}\nfor (const frame of {frames}) {{\n  await frame.evaluate(axe.source);\n  const found = await frame.evaluate(async () => {{\n    const results = await {window}.axe.run({{ runOnly: [{}], iframes: false, elementRef: true }});\n    const nodes = results.violations.flatMap((violation) => violation.nodes);\n    return nodes.filter((node) => {filter}).map((node) => node.html);\n  }});\n  violations.push(...found);\n}}\nexpect(violations).toEqual([]);",
            self.list("violations"),
            quoted(code)
        );
        body(format!("meets axe's rule {code} at {selector}"), "", after)
    }

    fn vital(&self) -> Option<Body> {
        let limit = performance::LIMITS.iter().find(|limit| limit.code == self.finding.code)?;
        let (any, number) = (self.style.typed(": any"), self.style.typed("<number>"));
        let (kind, step, watch_ms) = match limit.vital {
            "ttfb" => ("navigation", "value = entry.responseStart", 100),
            "fcp" => ("paint", "value = entry.startTime", self.watch_ms()),
            "lcp" => ("largest-contentful-paint", "value = entry.startTime", self.watch_ms()),
            _ => ("layout-shift", "value += entry.value", 4_000),
        };
        let start = if limit.vital == "cls" { "0" } else { "Infinity" };
        let after = format!(
            "const {vital} = await page.evaluate(\n  () =>\n    new Promise{number}((resolve) => {{\n      let value = {start};\n      const observer = new PerformanceObserver((list) => list.getEntries().forEach((entry{any}) => ({step})));\n      observer.observe({{ type: '{kind}', buffered: true }});\n      // The value can change for this long.\n      setTimeout(() => resolve(value), Math.max(100, {watch_ms} - performance.now()));\n    }}),\n);\nexpect({vital}).toBeLessThanOrEqual({});",
            limit.good,
            vital = limit.vital
        );
        body(format!("has a good {}", limit.vital.to_uppercase()), "", after)
    }

    fn seo(&self) -> Option<Body> {
        match self.finding.code.as_str() {
            "missing-title" => body("has a title", "", "await expect(page).toHaveTitle(/\\S/);"),
            "missing-description" => body(
                "has a description",
                "",
                "await expect(page.locator('meta[name=\"description\"]')).toHaveAttribute('content', /\\S/);",
            ),
            "missing-canonical" | "invalid-canonical" => body(
                "has one whole canonical address",
                "",
                "await expect(page.locator('link[rel=\"canonical\"]')).toHaveAttribute('href', /^https?:\\/\\//);",
            ),
            "noindex" => body(
                "may be indexed",
                "",
                "expect(response?.headers()['x-robots-tag'] ?? '').not.toMatch(/noindex|^none$/i);\nconst robots = page.locator('meta[name=\"robots\" i], meta[name=\"googlebot\" i]');\nawait expect(robots.and(page.locator('[content*=\"noindex\" i], [content=\"none\" i]'))).toHaveCount(0);",
            ),
            _ => None,
        }
    }

    fn header(&self) -> Option<Body> {
        let header = |name: &str| format!("response?.headers()['{name}']");
        let or_meta = |name: &str, meta: &str| {
            format!(
                "const inMarkup = await page.locator('{meta}').evaluateAll((all) => all.at(-1)?.getAttribute('content'));\nconst policy = inMarkup ?? {} ?? '';",
                header(name)
            )
        };
        let (title, after) = match self.finding.code.as_str() {
            "missing-csp" => (
                "has a Content-Security-Policy",
                or_meta("content-security-policy", "meta[http-equiv=\"content-security-policy\" i]")
                    + "\nexpect(policy).toMatch(/\\S/);",
            ),
            "no-https" => ("is served over HTTPS", "await expect(page).toHaveURL(/^https:/);".to_owned()),
            "missing-hsts" => (
                "has HSTS",
                format!("expect({} ?? '').toMatch(/max-age=\"?[1-9]/i);", header("strict-transport-security")),
            ),
            "missing-nosniff" => (
                "forbids sniffing",
                format!("expect({} ?? '').toMatch(/^nosniff/i);", header("x-content-type-options")),
            ),
            "missing-referrer-policy" | "unsafe-referrer-policy" => (
                "has a safe Referrer-Policy",
                or_meta("referrer-policy", "meta[name=\"referrer\" i]")
                    + "\nexpect(policy).toMatch(/(no-referrer|origin)$/i);",
            ),
            "missing-frame-protection" => (
                "cannot be framed by any site",
                format!(
                    "const ancestors = /frame-ancestors[^;]*/i.exec({} ?? '')?.[0];\nexpect(ancestors ?? {} ?? '').toMatch(/^(frame-ancestors(?!.* \\*( |$))|deny|sameorigin)/i);",
                    header("content-security-policy"),
                    header("x-frame-options")
                ),
            ),
            _ => return None,
        };
        body(title, "", after)
    }

    /// A failure shows names and flags, and never a value.
    fn cookie(&self) -> Option<Body> {
        let (name, cookie) = (self.subject, quoted(self.subject));
        if let Ok(url) = Url::parse(self.subject).as_ref().map(Url::host_str) {
            let before = format!(
                "{}\npage.on('request', (request) => {{\n  if (new URL(request.url()).hostname === {}) requests.push(request.url());\n}});",
                self.list("requests"),
                quoted(url?)
            );
            return body(
                format!("does not contact {} unasked", url?),
                before,
                format!("{}\nexpect(requests).toEqual([]);", self.linger("request", "requests.length > 0")),
            );
        }
        let before = format!(
            "const headers{} = [];\npage.on('response', (answer) => headers.push(answer.headerValues('set-cookie')));",
            self.style.typed(": Promise<string[]>[]")
        );
        let read = format!(
            "// A later request may set it.\nawait page.waitForEvent('response', {{ timeout: {MARGIN_MS} }}).catch(() => {{}});\nconst lines = (await Promise.all(headers)).flat().filter((line) => line.startsWith({}));\nconst flags = lines.map((line) => line.split(';').slice(1).join(';'));",
            quoted(&format!("{name}="))
        );
        let stored =
            format!("const stored = (await page.context().cookies()).filter((cookie) => cookie.name === {cookie});");
        let lacking = |flag: &str| format!("{read}\nexpect(flags.filter((all) => !/{flag}/i.test(all))).toEqual([]);");
        match self.finding.code.as_str() {
            "cookie-not-httponly" => body(format!("sets {name} with HttpOnly"), before, lacking("httponly")),
            "cookie-without-samesite" => body(format!("sets {name} with SameSite"), before, lacking("samesite")),
            "cookie-not-secure" => body(
                format!("sets {name} with Secure"),
                before,
                format!(
                    "{}\n{stored}\nexpect(stored.map((cookie) => cookie.secure)).not.toContain(false);",
                    lacking("secure")
                ),
            ),
            "third-party-cookie" | "tracking-before-consent" => body(
                format!("does not set {name} unasked"),
                before,
                format!("{read}\n{stored}\nexpect(flags.length + stored.length).toBe(0);"),
            ),
            _ => None,
        }
    }

    fn mixed_content(&self) -> Option<Body> {
        let wait = self.await_element("[src^=\"http:\"], [action^=\"http:\"], link[href^=\"http:\"]");
        let before =
            format!("{}\npage.on('request', (request) => requested.push(request.url()));", self.list("requested"));
        let after = format!(
            "{wait}\n// A browser turns some to HTTPS by itself, so the markup is read too.\nconst named = await page.locator(':not(a, area, meta)').evaluateAll((all) =>\n  all.flatMap((element) => [...element.attributes].flatMap(({{ value }}) => value.split(/[\\s,]+/))),\n);\nconst insecure = [...requested, ...named].filter((address) => address.startsWith('http:'));\nexpect(insecure.filter((address) => {}.test(address))).toEqual([]);",
            self.pattern
        );
        body(format!("does not use {} over plain HTTP", self.name), before, after)
    }

    fn weight(&self) -> Option<Body> {
        let Self { name, pattern, .. } = self;
        // `keep` is a condition on `request` and its `size`.
        let sized = |title: String, keep: &str, condition: &str, check: String| {
            let before = format!(
                "const sizes{} = [];\npage.on('requestfinished', async (request) => {{\n  const size = await request.sizes().then((all) => all.responseBodySize, () => 0);\n  {keep}sizes.push(size);\n}});",
                self.style.typed(": number[]")
            );
            body(title, before, format!("{}\n{check}", self.linger("requestfinished", condition)))
        };
        let of_it = |title: String, condition: String| {
            let keep = format!("if ({pattern}.test(request.url()) && {condition}) ");
            sized(title, &keep, "sizes.length > 0", "expect(sizes).toEqual([]);".to_owned())
        };
        let blocking = format!(
            "const blocking = await page.evaluate(() =>\n  performance.getEntriesByType('resource').filter((entry{}) => entry.renderBlockingStatus === 'blocking').map((entry) => entry.name),\n);",
            self.style.typed(": any")
        );
        match self.finding.code.as_str() {
            "heavy-page" => {
                let (sum, most) = ("sizes.reduce((sum, size) => sum + size, 0)", weight::MOST_BYTES);
                sized(
                    "is not too heavy".to_owned(),
                    "",
                    &format!("{sum} > {most}"),
                    format!("expect({sum}).toBeLessThanOrEqual({most});"),
                )
            }
            "many-requests" => {
                let (before, most) = (
                    format!(
                        "{}\npage.on('request', (request) => requests.push(request.url()));",
                        self.list("requests")
                    ),
                    weight::MOST_REQUESTS,
                );
                let linger = self.linger("request", &format!("requests.length > {most}"));
                body(
                    "makes few enough requests",
                    before,
                    format!("{linger}\nexpect(requests.length).toBeLessThanOrEqual({most});"),
                )
            }
            "oversized-asset" => of_it(format!("keeps {name} small"), format!("size > {}", weight::LARGEST_ASSET)),
            "uncompressed-asset" => of_it(
                format!("gets {name} compressed"),
                format!(
                    "size >= {} && !(await request.response())?.headers()['content-encoding']",
                    weight::LEAST_WASTE
                ),
            ),
            "render-blocking-script" => body(
                format!("is not held up by {name}"),
                "",
                format!("{blocking}\nexpect(blocking.filter((address) => {pattern}.test(address))).toEqual([]);"),
            ),
            "render-blocking-styles" => body(
                "is held up by few style sheets",
                "",
                format!(
                    "{blocking}\nexpect(blocking.filter((address) => !/\\.m?js(\\?|$)/.test(address)).length).toBeLessThanOrEqual({});",
                    weight::MOST_BLOCKING_STYLES
                ),
            ),
            "oversized-image" => body(
                format!("shows {name} at about its own size"),
                "",
                format!(
                    "{}\nconst oversized = await page.locator('img').evaluateAll((all{}) =>\n  all\n    .filter((image) => image.naturalWidth > 1.25 * Math.max(2, devicePixelRatio) * (image.clientWidth || Infinity))\n    .map((image) => image.currentSrc),\n);\nexpect(oversized.filter((address) => {pattern}.test(address))).toEqual([]);",
                    self.await_element("img"),
                    self.style.typed(": HTMLImageElement[]")
                ),
            ),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use truegreen_evidence::Location;
    use truegreen_source::{Kind, Module};

    use super::*;
    use crate::finding::Severity;

    const KINDS: [(Check, &str); 9] = [
        (Check::Console, "script-error"),
        (Check::Console, "console-warning"),
        (Check::Console, "failed-request"),
        (Check::Links, "broken-link"),
        (Check::Links, "missing-fragment"),
        (Check::Accessibility, "label"),
        (Check::Cookies, "third-party-cookie"),
        (Check::MixedContent, "insecure-resource"),
        (Check::Weight, "uncompressed-asset"),
    ];

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn page_text_stays_text(
            parts in prop::collection::vec(prop::sample::select(&["'", "\"", "`", "\\", "/", "\n", "\u{2028}", "${", "}", ");", "*/", "[", "é", "evil()"][..]), 1..7),
            (check, code) in prop::sample::select(&KINDS[..]),
            is_address: bool,
        ) {
            let text = parts.concat();
            let (page, subject) = (format!("http://a.test/{text}"), if is_address { format!("http://a.test/{text}#{text}") } else { text.clone() });
            let finding = PageFinding {
                id: "0123456789abcdef".into(), check, code: code.into(), severity: Severity::Low, location: Location::start_of(&page),
                selector: Some(text), subject: Some(subject), message: String::new(), steps: Vec::new(), help: String::new(),
                pages: vec![page], count: 1, seen_at_ms: None, status: None,
            };
            if let Some(spec) = of_finding(&finding, &Style::default()) {
                let module = Module::parse("a.spec.js", spec.text.clone());
                prop_assert!(module.is_ok(), "{}", spec.text);
                prop_assert!(!module.unwrap().root().subtree().any(|node| node.is(Kind::Identifier) && node.name() == "evil"));
            }
        }
    }
}
