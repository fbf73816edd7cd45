//! An OpenStack auth URL, and its host as Go's `net/url` reads it.

use std::fmt;
use std::ops::Range;

/// An OpenStack auth URL. Any text is one; a URL that Go refuses has an empty host.
///
/// Neither `Display` nor `Debug` shows more than the host: user info is a credential.
///
/// ```
/// use ccm_gates::AuthUrl;
///
/// let url = AuthUrl::from("https://admin:hunter2@Keystone.example.org:443/v3");
/// assert_eq!(url.host(), "Keystone.example.org:443");
/// assert_eq!(AuthUrl::from("keystone.example.org/v3").host(), "");
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct AuthUrl {
    url: Box<str>,
    host: Range<usize>,
}

impl AuthUrl {
    /// The host and port exactly as typed, which is what KKP compares.
    #[inline]
    pub fn host(&self) -> &str {
        &self.url[self.host.clone()]
    }

    /// The host that the author meant: in lower case, without a port or a final dot.
    #[cfg(feature = "audit")]
    pub(crate) fn normal_host(&self) -> String {
        let host = |text: &str| Some(url::Url::parse(text).ok()?.host_str()?.to_lowercase());
        let host = host(&self.url).or_else(|| host(&format!("https://{}", self.url.trim())));
        host.unwrap_or_default().trim_end_matches('.').to_owned()
    }
}

impl From<&str> for AuthUrl {
    fn from(url: &str) -> Self {
        Self { url: url.into(), host: find_host(url.as_bytes()).unwrap_or_default() }
    }
}

impl<'de> serde::Deserialize<'de> for AuthUrl {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(String::deserialize(input)?.as_str().into())
    }
}

impl fmt::Display for AuthUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.host() {
            "" => "(no host)",
            // In `https://user:12/3@host`, what Go takes for the host is part of a credential.
            _ if self.url[self.host.end..].contains('@') => "(withheld: the URL has a stray `@`)",
            host => host,
        })
    }
}

impl fmt::Debug for AuthUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "AuthUrl({self})")
    }
}

fn find_host(url: &[u8]) -> Option<Range<usize>> {
    let (url, fragment) = split_before(url, b'#');
    let (before_query, _) = split_before(url, b'?');
    let (scheme, rest) = split_before(before_query, b'/');
    let (authority, path) = split_before(rest.strip_prefix(b"//")?, b'/');
    let (user, host) = authority.split_at(memchr::memrchr(b'@', authority).map_or(0, |at| at + 1));
    let valid = !url.iter().fold(false, |found, byte| found | byte.is_ascii_control())
        && is_scheme(scheme)
        && is_made_of(user, b"-._:~!$&'()*+,;=%@")
        && is_host(host)
        && [user, path, fragment].into_iter().all(has_valid_escapes);
    let start = scheme.len() + "//".len() + user.len();
    valid.then_some(start..start + host.len())
}

fn split_before(bytes: &[u8], separator: u8) -> (&[u8], &[u8]) {
    bytes.split_at(memchr::memchr(separator, bytes).unwrap_or(bytes.len()))
}

fn is_made_of(bytes: &[u8], punctuation: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(byte))
}

fn is_scheme(scheme: &[u8]) -> bool {
    match scheme {
        [first, rest @ .., b':'] => first.is_ascii_alphabetic() && is_made_of(rest, b"+-."),
        _ => scheme.is_empty(),
    }
}

/// Go also admits a few odd marks and non-ASCII text. No rule can name such a host.
fn is_host(host: &[u8]) -> bool {
    let port = memchr::memrchr(b':', host).filter(|_| !host.ends_with(b"]"));
    let (name, port) = host.split_at(port.map_or(host.len(), |colon| colon + 1));
    port.iter().all(u8::is_ascii_digit)
        && name.iter().all(|byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_' | b':' | b'[' | b']')
        })
}

fn has_valid_escapes(bytes: &[u8]) -> bool {
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    bytes.split(|&byte| byte == b'%').skip(1).all(|after| after.get(..2).is_some_and(is_hex))
}
