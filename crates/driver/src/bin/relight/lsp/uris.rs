//! File URIs. The `url` crate would bring Unicode tables into a program that must start quickly.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// A buffer that is no file, such as `untitled:1`, gets a relative path that no file has.
pub fn path(uri: &Uri) -> PathBuf {
    spell(&uri.0, cfg!(windows)).into()
}

pub fn uri(path: &Path) -> Uri {
    Uri(encode(&path.to_string_lossy(), cfg!(windows)))
}

fn spell(uri: &str, is_windows: bool) -> String {
    let Some(rest) = uri.strip_prefix("file:") else {
        return format!("<{}>", utf8_percent_encode(uri, NON_ALPHANUMERIC));
    };
    let local = ["///", "//localhost/"]
        .iter()
        .find_map(|it| rest.get(it.len() - 1..).filter(|_| rest.starts_with(it)));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8_lossy();
    match path.as_bytes() {
        // Editors differ in the case of a drive's letter, even from one message to the next.
        [b'/', drive, b':', ..] if is_windows => {
            format!("{}{}", drive.to_ascii_uppercase() as char, path[2..].replace('/', "\\"))
        }
        _ if is_windows => path.replace('/', "\\"),
        _ => path.into_owned(),
    }
}

fn encode(path: &str, is_windows: bool) -> String {
    let path = if is_windows { path.replace('\\', "/") } else { path.to_owned() };
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::{encode, spell};

    #[test]
    fn paths_go_to_uris_and_back_on_every_system() {
        for (uri, path, is_windows) in [
            ("file:///a%20b/%C3%A9%23.wgsl", "/a b/é#.wgsl", false),
            ("file:///C:/a%20b/c.hlsl", r"C:\a b\c.hlsl", true),
            ("file://server/share/c.hlsl", r"\\server\share\c.hlsl", true),
        ] {
            assert_eq!((&*spell(uri, is_windows), &*encode(path, is_windows)), (path, uri));
        }
        assert_eq!(spell("file:///c%3A/x.hlsl", true), r"C:\x.hlsl");
        assert_eq!(spell("file:/x.hlsl", false), "/x.hlsl");
        assert_eq!(spell("untitled:a/b", false), "<untitled%3Aa%2Fb>");
    }
}
