//! Plain Playwright specs. All that came from a page goes into them as a string or a pattern, and never as code.

mod of_finding;

use truegreen_page::words::words;
use truegreen_source::literal;
use url::Url;

pub use self::of_finding::of_finding;

/// How the project's specs are written, and how the page was seen.
#[derive(Debug, Clone, Default)]
pub struct Style {
    pub is_typescript: bool,
    /// Addresses of this origin are written as paths, for the config's `baseURL`.
    pub base: Option<url::Origin>,
    /// What imports axe-core.
    pub axe: String,
    pub device: Option<String>,
    pub storage_state: Option<String>,
    pub ignores_https_errors: bool,
}

pub struct Spec {
    /// For its file.
    pub name: String,
    pub text: String,
}

/// A page for a starter suite.
pub struct Landmark {
    pub url: Url,
    pub title: String,
    pub heading: String,
}

struct Test {
    title: String,
    fixtures: &'static str,
    lines: Vec<String>,
}

fn quoted(text: &str) -> String {
    literal(text, '\'')
}

fn slug(text: &str) -> String {
    let slug = words(text).into_iter().filter(|word| word.is_ascii()).take(6).collect::<Vec<_>>().join("-");
    if slug.is_empty() { "home".to_owned() } else { slug.chars().take(60).collect() }
}

fn path_of(url: &Url) -> &str {
    &url[url::Position::BeforePath..]
}

impl Style {
    fn address(&self, url: &Url) -> String {
        let is_at_base = self.base.as_ref() == Some(&url.origin()) && !url.path().starts_with("//");
        quoted(if is_at_base { path_of(url) } else { url.as_str() })
    }

    /// A page that is not there has none of its problems either, so its status is checked.
    fn open(&self, url: &Url) -> [String; 2] {
        [
            format!("const response = await page.goto({});", self.address(url)),
            "expect(response?.status()).toBeLessThan(400);".to_owned(),
        ]
    }

    /// `annotation` is written only in TypeScript.
    fn typed<'a>(&self, annotation: &'a str) -> &'a str {
        if self.is_typescript { annotation } else { "" }
    }

    fn file(&self, from: &str, imports: &[String], tests: &[Test]) -> String {
        let devices = if self.device.is_some() && from == "@playwright/test" { ", devices" } else { "" };
        let mut lines = vec![format!("import {{ test, expect{devices} }} from '{from}';")];
        lines.extend(
            (self.device.is_some() && devices.is_empty())
                .then(|| "import { devices } from '@playwright/test';".to_owned()),
        );
        lines.extend(imports.iter().cloned());
        let options: Vec<String> = [
            self.device
                .as_ref()
                .map(|device| format!("...devices[{}], defaultBrowserType: 'chromium'", quoted(device))),
            self.storage_state.as_ref().map(|file| format!("storageState: {}", quoted(file))),
            self.ignores_https_errors.then(|| "ignoreHTTPSErrors: true".to_owned()),
        ]
        .into_iter()
        .flatten()
        .collect();
        lines.extend((!options.is_empty()).then(|| format!("\ntest.use({{ {} }});", options.join(", "))));
        for Test { title, fixtures, lines: body } in tests {
            lines.push(format!("\ntest({}, async ({{ {fixtures} }}) => {{", quoted(title)));
            lines.extend(
                body.iter().flat_map(|part| part.split('\n')).map(|line| format!("  {line}").trim_end().to_owned()),
            );
            lines.push("});".to_owned());
        }
        lines.join("\n") + "\n"
    }
}

/// A test for each page: it loads, is the page that it was, and throws nothing.
pub fn of_pages(pages: &[Landmark], style: &Style) -> Spec {
    let test = |Landmark { url, title, heading }: &Landmark| {
        let mut lines = vec![
            format!("const errors{} = [];", style.typed(": string[]")),
            "page.on('pageerror', (error) => errors.push(error.message));\n".to_owned(),
        ];
        lines.extend(style.open(url));
        lines.extend((!title.is_empty()).then(|| format!("await expect(page).toHaveTitle({});", quoted(title))));
        lines.push(match heading.is_empty() {
            true => "await expect(page.locator('body')).toContainText(/\\S/, { useInnerText: true });".to_owned(),
            false => format!("await expect(page.locator('h1').filter({{ visible: true }}).first()).toContainText({}, {{ useInnerText: true }});", quoted(heading)),
        });
        lines.push("// An error may come after the page has loaded.\nawait page.waitForEvent('pageerror', { timeout: 2000 }).catch(() => {});".to_owned());
        lines.push("expect(errors).toEqual([]);".to_owned());
        Test { title: format!("{} loads", path_of(url)), fixtures: "page", lines }
    };
    let name = if let [page] = pages { slug(path_of(&page.url)) } else { "pages".to_owned() };
    Spec { name, text: style.file("@playwright/test", &[], &pages.iter().map(test).collect::<Vec<_>>()) }
}

/// `steps` are those of its recording. Without them, the spec has the goal itself. `shown` is a text that proves it reached.
pub fn of_goal(url: &Url, goal: &str, steps: Option<Vec<String>>, shown: Option<&str>, style: &Style) -> Spec {
    let (from, fixtures) =
        if steps.is_some() { ("@playwright/test", "page") } else { ("truegreen/playwright", "page, goal") };
    let steps = steps.unwrap_or_else(|| vec![format!("await goal({});", quoted(goal))]);
    let mut lines = Vec::new();
    if steps.iter().any(|step| step.contains("params")) {
        lines.push(format!(
            "// Fill in the values that the steps name.\nconst params{} = {{}};",
            style.typed(": Record<string, string>")
        ));
    }
    lines.push(format!("await page.goto({});", style.address(url)));
    lines.extend(steps);
    let shown = shown.unwrap_or("Replace this with what the page says once the goal is reached");
    lines.push(format!("await expect(page.getByText({})).toBeVisible();", quoted(shown)));
    Spec { name: slug(goal), text: style.file(from, &[], &[Test { title: goal.to_owned(), fixtures, lines }]) }
}
