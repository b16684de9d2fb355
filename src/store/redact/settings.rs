//! Secrets that are known by where they stand: in a URL, a header, a variable or after a flag.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

use super::looks::is_placeholder;
use super::names::{Holds, last_name};
use crate::util::text::{file_name, leading_number, range_in};

const MAX_VALUE_BYTES: usize = 4096;
/// How far before a flag its program may stand.
const MAX_COMMAND_BYTES: usize = 300;
/// `-su`, with its dash.
const MAX_CLUSTER_BYTES: usize = 6;
const MIN_WORD_BYTES: usize = 4;
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];

/// Where a short flag has the password.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// `-pPASSWORD`
    Attached,
    /// `-p PASSWORD`
    Next,
    /// `-u USER:PASSWORD`
    AfterUser,
}

/// Some flags, and the words before them on a command line that make them give a password.
const SHORT_FLAGS: [(&[&str], Place, &[&str]); 9] = [
    (&["-p"], Place::Attached, &["mysql", "mysqldump", "mysqladmin", "mariadb", "sshpass", "7z"]),
    (&["-p"], Place::Next, &["sshpass", "login", "mongo", "mongosh", "mongodump", "cqlsh"]),
    (&["-P"], Place::Next, &["sqlcmd", "bcp", "mosquitto_pub", "mosquitto_sub", "zip", "unzip", "ipmitool"]),
    (&["-b", "--body"], Place::Next, &["secret"]),
    (&["-a"], Place::Next, &["redis-cli", "valkey-cli"]),
    (&["-w"], Place::Next, &["ldapsearch", "ldapmodify", "add-generic-password"]),
    (&["-u", "-U", "--user", "--proxy-user"], Place::AfterUser, &["curl"]),
    (&["-a", "--auth"], Place::AfterUser, &["http", "https", "xh"]),
    (&["-pass", "-passin", "-passout"], Place::AfterUser, &["openssl"]),
];

/// The value that some text starts with, without its quotes. One that has none ends at a space or one of `ends`.
fn first_value<'a>(text: &'a str, ends: &str) -> &'a str {
    let text = &text[..text.floor_char_boundary(MAX_VALUE_BYTES)];
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    if let Some((value, _)) =
        quoted.filter(|(value, _)| !value.contains('\n') && !value.starts_with([' ', ',', ')']))
    {
        return value;
    }
    let ends_value = |it: char| it.is_whitespace() || "\"'`\\".contains(it) || ends.contains(it);
    text.split(ends_value).next().unwrap_or_default().trim_end_matches(';')
}

/// `is_command` says that all of the text is a command line.
pub fn find(text: &str, runs: &[Range<usize>], is_command: bool) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let around = |at: usize| (&text[..at], &text[at + 1..]);
    let mut secrets: Vec<&str> = Vec::new();
    secrets.extend(memchr_iter(b'=', bytes).map(around).filter_map(|it| assigned(it.0, it.1, is_command)));
    secrets
        .extend(memmem::find_iter(bytes, " -").map(around).filter_map(|it| flagged(it.0, it.1, is_command)));
    for start in ["://", ":\\/\\/"] {
        secrets
            .extend(memmem::find_iter(bytes, start).filter_map(|at| in_address(&text[at + start.len()..])));
    }
    secrets.extend(memmem::find_iter(bytes, "@tcp(").filter_map(|at| before_socket(&text[..at])));
    for header in ["uthorization", "UTHORIZATION"] {
        secrets.extend(
            memmem::find_iter(bytes, header).filter_map(|at| after_scheme(&text[at + header.len()..])),
        );
    }
    secrets.extend(runs.iter().filter_map(|run| after_name(&text[..run.start], &text[run.clone()])));
    if is_command {
        secrets.extend(
            memchr::memchr2_iter(b':', b'=', bytes)
                .map(around)
                .filter_map(|it| quoted_after_name(it.0, it.1)),
        );
        secrets.extend(piped_to_login(text));
    }
    secrets.into_iter().filter_map(|secret| range_in(text, secret)).collect()
}

/// `?token=X`, `--password=X` or `DB_PASSWORD=X`, but not a keyword argument.
fn assigned<'a>(before: &str, after: &'a str, is_command: bool) -> Option<&'a str> {
    let name = last_name(before);
    let lead = &before[..before.len() - name.len()];
    if name.is_empty()
        || after.starts_with('=')
        || (!is_command && (lead.ends_with('(') || lead.ends_with(", ")))
    {
        return None;
    }
    let holds = Holds::of(name)?;
    let in_query =
        (lead.ends_with(['?', '&', ';', '#']) && !lead.ends_with("&&")) || name.starts_with("u0026");
    let is_variable = !name.contains(char::is_lowercase);
    let is_setting = is_variable || name.starts_with('-') || name.starts_with("_auth");
    let value = first_value(after, if in_query { "&;#<>" } else { "" });
    let rest = after[range_in(after, value)?.end..].trim_start_matches(['"', '\'']);
    let is_argument =
        value.ends_with([',', ')', '(']) || (rest.starts_with([',', ')']) && !lead.ends_with('"'));
    // Elsewhere, a `key` in hexadecimal is likelier a hash.
    let is_placed = match holds {
        _ if in_query || is_command => true,
        Holds::Password => !is_argument,
        Holds::Vague => is_variable && !is_argument && !value.bytes().all(|byte| byte.is_ascii_hexdigit()),
        Holds::Abbreviated | Holds::Token => is_setting && !is_argument,
    };
    let is_sure =
        is_command || (holds == Holds::Password && (in_query || is_setting) && !value.contains('.'));
    (is_placed && holds.is_secret(value, is_sure)).then_some(value)
}

/// `--password X`, `mysql -pX` or `curl -su me:X`. `rest` starts with the flag.
fn flagged<'a>(before: &str, rest: &'a str, is_command: bool) -> Option<&'a str> {
    let flag = first_value(rest, "=");
    let next = first_value(rest[flag.len()..].strip_prefix([' ', '=']).unwrap_or_default(), "");
    let by_program = SHORT_FLAGS.iter().find_map(|(flags, place, programs)| {
        let ends_cluster =
            |it: &&str| it.len() == 2 && flag.len() <= MAX_CLUSTER_BYTES && flag.ends_with(&it[1..]);
        let is_apart = flags.contains(&flag) || (!flag.starts_with("--") && flags.iter().any(ends_cluster));
        let attached = || Some(first_value(flags.iter().find_map(|it| rest.strip_prefix(it))?, ""));
        let value = match (place, is_apart) {
            (Place::Attached, _) => attached()?,
            (Place::Next, true) => next,
            (Place::AfterUser, true) => next.split_once(':')?.1,
            (Place::AfterUser, false) if !flag.starts_with("--") => attached()?.split_once(':')?.1,
            _ => return None,
        };
        // A port follows `-p` just as often.
        let is_port = value.bytes().all(|byte| byte.is_ascii_digit() || byte == b':') && value.len() <= 11;
        let is_secret = !is_port && Holds::Password.is_secret(value, is_command || *place != Place::Next);
        (is_secret && words_of_command(before).any(|word| programs.contains(&file_name(word))))
            .then_some(value)
    });
    let holds = Holds::of(flag).filter(|holds| *holds != Holds::Vague && !flag.starts_with("--no-"));
    by_program.or_else(|| (!next.contains('=') && holds?.is_secret(next, is_command)).then_some(next))
}

/// The words of the command that some text ends in, last first.
fn words_of_command(text: &str) -> impl Iterator<Item = &str> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_COMMAND_BYTES))..];
    let line_end = text.rmatch_indices('\n').map(|it| it.0).find(|at| !text[..*at].ends_with('\\'));
    let ends = ["; ", "&&", " | ", "||"].iter().filter_map(|end| text.rfind(end)).chain(line_end);
    text[ends.max().unwrap_or(0)..].rsplit([' ', '\n', '"', '\'', '`', ';', '&', '|', '('])
}

/// `"password": "X"` or `$env:TOKEN = "X"`, on a command line.
fn quoted_after_name<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let holds = Holds::of(last_name(before.trim_end_matches(['"', '\'', '\\', ' '])))?;
    let value = first_value(after.trim_start_matches([' ', '\\']).strip_prefix(['"', '\''])?, "");
    holds.is_secret(value, true).then_some(value)
}

/// The password of Go's `user:password@tcp(host)`.
fn before_socket(before: &str) -> Option<&str> {
    let login = before.rsplit(|it: char| it.is_whitespace() || "\"'`=".contains(it)).next()?;
    Some(login.split_once(':')?.1).filter(|password| !is_placeholder(password))
}

/// `echo X | docker login --password-stdin`
fn piped_to_login(line: &str) -> Option<&str> {
    let (before, _) = ["-stdin", "--with-token", "sudo -S"].iter().find_map(|flag| line.split_once(flag))?;
    let (_, echoed) = before.rsplit_once('|')?.0.rsplit_once("echo ")?;
    Some(first_value(echoed.trim_start_matches("-n "), "")).filter(|it| Holds::Password.is_secret(it, true))
}

/// The password of `user:password@host`, or the token of `token@host`. `address` is what follows the scheme.
fn in_address(address: &str) -> Option<&str> {
    let address = &address[..address.floor_char_boundary(MAX_VALUE_BYTES)];
    memchr::memchr(b'@', address.as_bytes())?;
    let address = address.split(|it: char| it.is_whitespace() || "\"'`".contains(it)).next()?;
    // A user's name may hold an `@`, and a password that was never escaped an `@` or a `/`.
    let first_at = address.find('@')?;
    let host_end = address[first_at..].find('/').map(|end| first_at + end);
    let (login, host) = address[..host_end.unwrap_or(address.len())].rsplit_once('@')?;
    if !host.starts_with(|it: char| it.is_alphanumeric() || "[$_{".contains(it))
        || host.starts_with("sha256:")
    {
        return None;
    }
    let Some((user, password)) = login.split_once(':') else {
        let is_token = !login.contains('/') && Holds::Vague.is_secret(login, false);
        return is_token.then_some(login);
    };
    let is_port = leading_number(password).is_some_and(|(_, rest)| rest.starts_with(['/', '?', '\\']));
    let is_user = !user.contains(['/', '?', '#', '[']);
    (is_user && !is_port && !is_placeholder(password)).then_some(password)
}

/// `": "Bearer X`. `rest` is what follows the name of the header.
fn after_scheme(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches(['\\', '"', '\'', ']', ' ', ':', '=', ',', '>']);
    let scheme =
        SCHEMES.iter().find(|it| rest.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)))?;
    Some(first_value(&rest[scheme.len()..], ",;)")).filter(|value| Holds::Token.is_secret(value, false))
}

/// `X-Api-Key: X` or `"access_token": "X"`, for a long run of the characters that tokens are made of.
fn after_name<'a>(before: &str, run: &'a str) -> Option<&'a str> {
    let gap = before.trim_end_matches(['"', '\'', '\\', ' ']);
    let name = last_name(gap.trim_end_matches([':', '=']).trim_end_matches(['"', '\'', '\\', ' ']));
    // With only a space between, `token` may be a word of a sentence.
    if !gap.ends_with([':', '=']) && !name.contains('_') {
        return None;
    }
    let holds_secret = || {
        matches!(Holds::of(name), Some(Holds::Password | Holds::Token))
            || name.eq_ignore_ascii_case("authorization")
    };
    // `privateKey: testRSA2048Key` is code, though its value has too many capitals for plain words.
    let is_code = || {
        let is_camel_case = !name.contains(['-', '_']) && name.chars().skip(1).any(char::is_uppercase);
        let has_word = run.split(|it: char| !it.is_lowercase()).any(|word| word.len() >= MIN_WORD_BYTES);
        is_camel_case && has_word && !before.ends_with(['"', '\''])
    };
    (holds_secret() && Holds::Vague.is_secret(run, false) && !is_code()).then_some(run)
}
