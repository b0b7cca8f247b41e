//! A pack as plain text, for a terminal, an agent or an export.

use super::{Pack, PackMessage, PackPage, PackRequest, PackStep};
use crate::text::{count, safe};

impl PackRequest {
    pub fn to_words(&self) -> String {
        let marks = [(self.mocked, ", mocked"), (self.third_party, ", third party")];
        let marks: String = marks.into_iter().filter(|(is_so, _)| *is_so).map(|(_, mark)| mark).collect();
        format!("{} {} → {}{marks}", self.method, self.url, self.ending())
    }
}

impl PackMessage {
    fn to_words(&self) -> String {
        let place = self.url.as_ref().map(|url| format!(" ({url})")).unwrap_or_default();
        let times = if self.times > 1 { format!(" ×{}", self.times) } else { String::new() };
        format!("{} {}{place}{times}", if self.uncaught { "Uncaught" } else { "Logged" }, self.text)
    }
}

impl PackPage {
    fn lines(&self) -> Vec<String> {
        let title = if self.title.is_empty() { String::new() } else { format!(" \"{}\"", self.title) };
        let found =
            self.matches.map(|number| format!(", where the locator found {}", count(number as usize, "element")));
        let line = |(at, line)| format!("{} {line}", if Some(at) == self.near { ">" } else { " " });
        let heading = format!("tree of {}{title}{}", self.url, found.unwrap_or_default());
        [heading].into_iter().chain(self.tree.iter().enumerate().map(line)).collect()
    }
}

impl Pack {
    /// `folder` is put before the names of its files.
    pub fn to_words(&self, folder: &str) -> String {
        let mut parts: Vec<Vec<String>> = Vec::new();
        if let Some(error) = &self.error {
            let own = error.location.as_ref().map(|at| at.line);
            let source = |(number, line): (&u32, &String)| {
                format!("{} {number} | {line}", if Some(*number) == own { ">" } else { " " })
            };
            parts.push(error.message.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect());
            parts.push(error.source.iter().map(source).collect());
        }
        let is_shown = |id: &&String| self.steps.iter().any(|step| step.id == **id);
        let during = |step: Option<&PackStep>| {
            let is_its = |id: &Option<String>| id.as_ref().filter(is_shown) == step.map(|step| &step.id);
            let requests = self.requests.iter().filter(|it| is_its(&it.step)).map(|it| (&it.id, it.to_words()));
            let console = self.console.iter().filter(|it| is_its(&it.step)).map(|it| (&it.id, it.to_words()));
            requests.chain(console).map(|(id, words)| format!("    {id}  {words}")).collect::<Vec<_>>()
        };
        let step = |step: &PackStep| {
            let mark = if step.failed || step.duration_ms.is_none() { "✗" } else { " " };
            let line =
                format!("{mark} {}  {}{}  {}", step.id, "  ".repeat(step.depth.min(8) as usize), step.title, step.at);
            [line].into_iter().chain(during(Some(step)))
        };
        parts.push(during(None).into_iter().chain(self.steps.iter().flat_map(step)).collect());
        parts.extend(self.page.as_ref().map(PackPage::lines));

        let pictures = self.picture().into_iter().chain(self.screenshots.iter().skip(1));
        let mut rest: Vec<String> = pictures.map(|file| format!("screenshot  {folder}{file}")).collect();
        for it in &self.comparisons {
            let digest =
                it.baseline_digest.as_ref().map(|digest| format!(" (sha256 {})", digest.short())).unwrap_or_default();
            rest.push(format!(
                "{}  {} against {}{digest}",
                it.id,
                it.name,
                it.baseline.as_deref().unwrap_or("no baseline")
            ));
            rest.extend(
                [&it.expected, &it.actual, &it.diff].into_iter().flatten().map(|file| format!("  {folder}{file}")),
            );
        }
        rest.extend(self.gaps.iter().map(|gap| format!("gap  {gap}")));
        rest.extend(self.left_out_in_words().map(|words| format!("left out  {words}")));
        parts.push(rest);
        let joined = |lines: &Vec<String>| lines.iter().map(|line| safe(line)).collect::<Vec<_>>().join("\n");
        parts.iter().filter(|lines| !lines.is_empty()).map(joined).collect::<Vec<_>>().join("\n\n")
    }

    pub fn left_out_in_words(&self) -> Option<String> {
        let words = |(part, amount): (&String, &usize)| match part.as_str() {
            "message" => format!("{} of the error", count(*amount, "character")),
            "tree" | "source" => format!("{} of the {part}", count(*amount, "line")),
            "console" => count(*amount, "console error"),
            plural => count(*amount, plural.trim_end_matches('s')),
        };
        Some(self.left_out.iter().map(words).collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
    }
}
