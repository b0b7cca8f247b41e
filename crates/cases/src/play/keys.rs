//! The bytes that a terminal sends for a key.

/// `is_application` says that the program has asked for the cursor keys' other codes.
pub fn key_bytes(name: &str, is_application: bool) -> Option<String> {
    if name.chars().count() == 1 {
        return Some(name.to_owned());
    }
    let cursor = |letter: char| format!("\x1b{}{letter}", if is_application { 'O' } else { '[' });
    let lower = name.to_ascii_lowercase();
    Some(match lower.trim_start_matches("arrow") {
        "enter" | "return" => "\r".into(),
        "tab" => "\t".into(),
        "shift+tab" => "\x1b[Z".into(),
        "space" => " ".into(),
        "backspace" => "\x7f".into(),
        "escape" | "esc" => "\x1b".into(),
        "up" => cursor('A'),
        "down" => cursor('B'),
        "right" => cursor('C'),
        "left" => cursor('D'),
        "home" => cursor('H'),
        "end" => cursor('F'),
        "insert" => "\x1b[2~".into(),
        "delete" => "\x1b[3~".into(),
        "pageup" => "\x1b[5~".into(),
        "pagedown" => "\x1b[6~".into(),
        _ => match lower.split_once(['+', '-']) {
            Some(("ctrl" | "control", key)) => match key.as_bytes() {
                [byte @ (b'@'..=b'_' | b'a'..=b'z')] => char::from(byte & 0x1f).into(),
                _ => return None,
            },
            Some(("alt", key)) if !key.starts_with("alt") => format!("\x1b{}", key_bytes(&name[4..], is_application)?),
            _ => match lower.strip_prefix('f')?.parse::<usize>().ok()? {
                number @ 1..=4 => format!("\x1bO{}", &"PQRS"[number - 1..number]),
                number => format!("\x1b[{}~", [15, 17, 18, 19, 20, 21, 23, 24].get(number.checked_sub(5)?)?),
            },
        },
    })
}
