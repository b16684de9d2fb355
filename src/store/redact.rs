//! Finds credentials. The patterns are narrow, since a match stops a result from being replaced.

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::OnceLock;

use memchr::memmem;
use regex::bytes::{Regex, RegexBuilder};

use crate::text::leading_number;

/// A pattern is compiled only for a text that holds one of its literals. Group 1 is the secret.
const PATTERNS: [(&[&str], &str); 19] = [
    (
        &["PRIVATE KEY"],
        r"-----BEGIN[ A-Z]*PRIVATE KEY[ A-Z]*-----((?s:.){0,200}?[A-Za-z0-9+/]{40}(?s:.*?))-----END",
    ),
    (
        &["PRIVATE KEY"],
        r"-----BEGIN[ A-Z]*PRIVATE KEY[ A-Z]*-----((?:(?:\r?\n|\\n)[ \t]*[A-Za-z0-9+/=]{16,})+)",
    ),
    (&["://"], r#"://[^\s/:@"'`]*:([^\s/@"'`{$<*][^\s/"'`]*)@[\w\[]"#),
    (&["://"], r"://([A-Za-z0-9_-]{32,})@[\w\[]"),
    (&["hooks.slack.com/"], r"hooks\.slack\.com/services/T\w+/B\w+/(\w{20,})"),
    (&["uthorization", "UTHORIZATION"], r#"(?i)authorization["']? *: *["']?([A-Za-z0-9+/=_-]{32,})"#),
    (
        &["uthorization", "UTHORIZATION"],
        r#"(?i)authorization\\?["']?\]? *[:=,] *\\?["']?(?:bearer|basic|token) +([\w.~+/=-]{8,})"#,
    ),
    (&["i-key", "i-Key", "I-Key", "I-KEY"], r#"(?i)\bx-api-key["']? *: *["']?([\w.~+/=-]{20,})"#),
    (&["AKIA", "ASIA"], r"\b(A[KS]IA[A-Z0-9]{16})\b"),
    (
        &["t_access_key", "T_ACCESS_KEY", "tAccessKey"],
        r#"(?i)secret_?access_?key["']? *[:=] *["']?([A-Za-z0-9+/]{40})"#,
    ),
    (
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})",
    ),
    (&["glpat-"], r"(glpat-[\w-]{20,})"),
    (&["xox"], r"(xox[abeprs]-[0-9][\w-]{10,})"),
    (&["sk-"], r"(sk-(?:ant|proj|svcacct|or-v1)-[\w-]{16,}|\bsk-[A-Za-z0-9]{32,})"),
    (&["k_live_", "k_test_"], r"([sr]k_(?:live|test)_[A-Za-z0-9]{16,})"),
    (&["AIza"], r"(AIza[\w-]{35})"),
    (&["npm_", "hf_"], r"\b((?:npm|hf)_[A-Za-z0-9]{34,})"),
    (&["pypi-Ag"], r"(pypi-Ag[\w-]{40,})"),
    (&[".eyJ"], r"(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})"),
];

/// Text that may be stored.
pub struct Redacted<'a>(Cow<'a, str>);

impl Redacted<'_> {
    pub fn is_changed(&self) -> bool {
        matches!(self.0, Cow::Owned(_))
    }
}

impl Deref for Redacted<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

pub fn redact(text: &str) -> Redacted<'_> {
    rewrite(text, |secret| format!("[redacted]{}", "\n".repeat(secret.matches('\n').count())))
}

/// Overwrites only letters and digits, so that source still parses, at the same positions.
pub fn mask(text: &str) -> Redacted<'_> {
    rewrite(text, |secret| {
        let escaped = std::iter::once(false).chain(secret.chars().map(|letter| letter == '\\'));
        secret
            .chars()
            .zip(escaped)
            .map(|(it, escaped)| if it.is_ascii_alphanumeric() && !escaped { 'x' } else { it })
            .collect()
    })
}

fn rewrite(text: &str, replacement: impl Fn(&str) -> String) -> Redacted<'_> {
    let secrets = secrets(text);
    if secrets.is_empty() {
        return Redacted(text.into());
    }
    let (mut rewritten, mut done) = (String::new(), 0);
    for secret in secrets {
        if secret.end > done {
            let start = secret.start.max(done);
            rewritten += &text[done..start];
            rewritten += &replacement(&text[start..secret.end]);
            done = secret.end;
        }
    }
    Redacted((rewritten + &text[done..]).into())
}

/// Prose or a placeholder where a secret could be, or a port with a query after it.
fn is_stand_in(found: &str) -> bool {
    let is_variable =
        found.contains('_') && found.bytes().all(|byte| byte == b'_' || byte.is_ascii_uppercase());
    let is_port = leading_number(found).is_some_and(|(_, rest)| rest.starts_with('?') && rest.contains('='));
    is_variable || is_port || ["authentication", "credentials"].contains(&found)
}

fn secrets(text: &str) -> Vec<Range<usize>> {
    static COMPILED: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
    let mut secrets = Vec::new();
    for ((literals, pattern), compiled) in PATTERNS.iter().zip(&COMPILED) {
        if literals.iter().any(|literal| memmem::find(text.as_bytes(), literal.as_bytes()).is_some()) {
            let pattern = compiled
                .get_or_init(|| RegexBuilder::new(pattern).unicode(false).build().expect("built-in pattern"));
            let found = pattern.captures_iter(text.as_bytes()).filter_map(|found| found.get(1));
            let ranges =
                found.map(|it| text.floor_char_boundary(it.start())..text.ceil_char_boundary(it.end()));
            secrets.extend(ranges.filter(|range| !is_stand_in(&text[range.clone()])));
        }
    }
    secrets.sort_by_key(|secret| secret.start);
    secrets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_credential_goes() {
        let tail = "Ab1".repeat(14);
        for text in [
            format!("-----BEGIN RSA PRIVATE KEY-----\n{tail}\n{tail}\n-----END RSA PRIVATE KEY-----"),
            format!("k.pem:1:-----BEGIN PRIVATE KEY-----\nk.pem:2:{tail}\nk.pem:3:-----END PRIVATE KEY-----"),
            format!("-----BEGIN OPENSSH PRIVATE KEY-----\n{tail}"),
            format!("postgres://app:p@{tail}@db/x"),
            format!("curl -H 'authorization: Bearer {tail}'"),
            format!("X-Api-Key: {tail}"),
            format!("Authorization: {tail}"),
            format!("https://{tail}@example.com/r.git"),
            format!("https://hooks.slack.com/services/T01/B02/{tail}"),
            format!("aws_secret_access_key = {}", &tail[..40]),
            format!("eyJ{tail}.eyJ{tail}.{tail}"),
            format!("AIza{}", &tail[..35]),
        ]
        .into_iter()
        .chain(
            [
                "ghp_",
                "github_pat_",
                "glpat-",
                "xoxb-1",
                "sk-ant-",
                "sk-or-v1-",
                "sk-",
                "sk_live_",
                "npm_",
                "hf_",
                "pypi-Ag",
            ]
            .map(|it| format!("{it}{tail}")),
        ) {
            assert!(!redact(&text).contains("Ab1"), "{text}");
            assert!(!mask(&text).contains("Ab1") && mask(&text).len() == text.len(), "{text}");
        }
        assert_eq!(&*redact(&format!("id AKIA{}.", "Q7".repeat(8))), "id [redacted].");
    }

    #[test]
    fn ordinary_code_stays() {
        for text in [
            "token = request.token",
            "Authorization: Basic authentication is off",
            "Authorization: Bearer YOUR_TOKEN_HERE",
            "http://host:8080?mail=a@b.example",
            "postgres://app:$PASSWORD@db",
            "-----BEGIN PRIVATE KEY-----\nis how such a file starts",
            "http://localhost:8000/a@b",
            "f'https://{user}:{password}@host'",
            "headers['Authorization'] = f'Bearer {token}'",
            "task-runner-with-a-long-hyphenated-name-of-its-own",
            "if line == '-----BEGIN PRIVATE KEY-----':",
        ] {
            assert!(!redact(text).is_changed(), "{text}");
        }
    }
}
