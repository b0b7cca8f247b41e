//! Which variables matter to a process: at its start, at all, or not at all.

/// Of the system, Node, Playwright and the libraries that it bundles. Any other can be set later.
const READ_AT_START: &str = "BABEL_* CI COLORTERM DEBUG* DYLD_* FORCE_COLOR HOME ICU_* LANG* LC_* LD_* MALLOC_* NODE_* \
    NO_COLOR OPENSSL_* PLAYWRIGHT_* PW* SSL_* TEMP TERM* TMP TMPDIR TZ* UV_* XDG_* *_PROXY NPM_CONFIG_PLAYWRIGHT_* \
    NPM_PACKAGE_CONFIG_PLAYWRIGHT_*";

/// Playwright sets these itself as it goes, and reads them when it needs them.
const READ_LATER: &str = "PLAYWRIGHT_TEST PLAYWRIGHT_TEST_BASE_URL PWD";

/// A shell's or Playwright's bookkeeping.
const INCIDENTAL: &str =
    "_ OLDPWD SHLVL BROWSERSLIST_IGNORE_OLD_DATA PLAYWRIGHT_TEST TEST_PARALLEL_INDEX TEST_WORKER_INDEX";

/// Without these, the system, Node or a browser does not work as usual.
const ESSENTIAL: &str = "PATH PWD HOME USER LOGNAME SHELL LANG LC_* TZ TERM COLORTERM FORCE_COLOR NO_COLOR CI TMP TEMP \
    TMPDIR DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_* LD_LIBRARY_PATH PLAYWRIGHT_BROWSERS_PATH SYSTEMROOT SYSTEMDRIVE WINDIR \
    COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES*";

fn is_among(patterns: &str, name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    patterns.split_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    })
}

pub fn is_read_at_start(name: &str) -> bool {
    is_among(READ_AT_START, name) && !is_among(READ_LATER, name)
}

pub fn is_essential(name: &str) -> bool {
    is_among(ESSENTIAL, name)
}

pub fn is_incidental(name: &str) -> bool {
    is_among(INCIDENTAL, name)
}

/// Whether Node, given this `NODE_OPTIONS`, loads code or files of the user's as it starts, or waits for a debugger.
pub fn loads_at_start(options: &str) -> bool {
    const FLAGS: [&str; 8] = ["-r", "require", "import", "loader", "inspect", "env-file", "config", "coverage"];
    let mut flags = options.split_whitespace().map(|word| word.trim_start_matches('"').replace('_', "-"));
    flags.any(|word| {
        let name = word.split('=').next().unwrap_or_default();
        name == FLAGS[0] || (name.starts_with("--") && FLAGS[1..].iter().any(|flag| name.contains(flag)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_variables_apart() {
        assert!(["TZ", "NODE_ENV", "https_proxy", "PWDEBUG", "DEBUG"].into_iter().all(is_read_at_start));
        assert!(!["BASE_URL", "PWD", "CITY", "PLAYWRIGHT_TEST_BASE_URL"].into_iter().any(is_read_at_start));
    }

    #[test]
    fn knows_options_that_load_something() {
        let loading = ["-r dotenv/config", "--no-warnings --import=tsx", "--experimental_loader x", "--inspect-brk"];
        assert!(loading.into_iter().all(loads_at_start));
        assert!(!["", "--max-old-space-size=4096", "--dns-result-order ipv4first"].into_iter().any(loads_at_start));
    }
}
