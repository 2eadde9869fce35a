//! Shaders, the files that they use and `relight.toml`, as editors save them.

use crate::folder::Folder;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

type Save = fn(&str) -> Vec<u8>;

const WAYS: [(&str, Save); 8] = [
    ("plain", |text| text.into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("a mark", |text| format!("\u{FEFF}{text}").into()),
    ("UTF-16LE", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| text.chars().map(|it| it as u8).collect()),
    ("no final newline", |text| text.trim_end().into()),
    ("tabs", |text| text.replace(' ', "\t").into()),
];

/// Runs `check` on the files as each way saves them, in a folder whose name has a space and an accent.
fn in_each_way(files: &[(&str, &str)], mut check: impl FnMut(&str, &Folder)) {
    for (way, save) in WAYS {
        let folder = Folder::with(&[]);
        files.iter().for_each(|(name, text)| folder.write(&format!("mes été/{name}"), save(text)));
        check(way, &folder);
    }
}

fn run(folder: &Folder, args: &str) -> (i32, Vec<u8>, String) {
    crate::folder::finish(folder.command(args).arg("--project").arg("mes été"))
}

#[test]
fn the_modules_are_the_same() {
    let files = [
        (
            "relight.toml",
            "# größe\ndefine = { N = 3 }\noutput = 'out'\n[[shader]]\nfiles = ['a.hlsl', 'b.wesl'] # é\n",
        ),
        (
            "a.hlsl",
            "#include <sum.hlsli> // é\n[numthreads(N, 1, 1)]\nvoid main() { data[0] = SUM(N, __LINE__); }\n",
        ),
        (
            "sum.hlsli",
            "#ifndef SUM\n#define SUM(a, b) \\\n  (a + b)\nRWBuffer<uint> data;\n#endif // größe\n",
        ),
        ("b.wesl", "import super::c::size;\n/* é */ @compute @workgroup_size(size) fn main() {}\n"),
        ("c.wesl", "public const size = 4; // größe\n"),
    ];
    let mut first = None;
    in_each_way(&files, |way, folder| {
        let (status, _, message) = run(folder, "build");
        assert_eq!(status, 0, "{way}: {message}");
        let modules = ["a", "b"].map(|it| folder.read(&format!("mes été/out/{it}.spv")));
        assert_eq!(*first.get_or_insert_with(|| modules.clone()), modules, "{way}");
    });
}

#[test]
fn lines_and_columns_are_the_same() {
    let shaders = [
        ("relight.toml", "[[shader]]\nfiles = ['a.hlsl', 'b.wgsl']\n"),
        ("a.hlsl", "#include \"a.hlsli\"\n"),
        ("a.hlsli", "// größe\n/* é */ static int a = missing;\n"),
        ("b.wgsl", "// größe\n/* é */ const b = missing;\n"),
    ];
    let project = [("relight.toml", "# größe\ndefine = { A = 'é', B = [] }\n")];
    for (files, places) in [
        (&shaders[..], &["a.hlsli:2:24:", "b.wgsl:2:19:"][..]),
        (&project, &["relight.toml:2:25:"]),
    ] {
        in_each_way(files, |way, folder| {
            let message = run(folder, "check --message-format short").2;
            assert!(places.iter().all(|it| message.contains(it)), "{way}: {message}");
        });
    }
}
