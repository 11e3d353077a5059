//! The names by which a word is known for that of a file. They are the same in every language.

/// In order, for a binary search.
#[rustfmt::skip]
pub const EXTENSIONS: &[&str] = &[
    "adoc", "astro", "bash", "bat", "bicep", "c", "cc", "cfg", "cjs", "clj", "cmake", "conf",
    "cpp", "cs", "cshtml", "csproj", "css", "csv", "cts", "cu", "dart", "ejs", "erb", "erl", "ex",
    "exs", "fs", "gd", "go", "gql", "gradle", "graphql", "groovy", "h", "hbs", "hcl", "heex",
    "hpp", "hs", "htm", "html", "ico", "ini", "ipynb", "j2", "java", "jl", "jpg", "js", "json",
    "jsonc", "jsonl", "jsx", "kt", "kts", "less", "lock", "lua", "md", "mdc", "mdx", "mjs", "mk",
    "ml", "mod", "mts", "nix", "pbxproj", "php", "plist", "png", "prisma", "properties", "proto",
    "ps1", "psm1", "py", "pyi", "razor", "rb", "resx", "rs", "rst", "sass", "scala", "scss", "sh",
    "sln", "sol", "sql", "svelte", "svg", "swift", "tex", "tf", "tfvars", "tmpl", "toml", "tpl",
    "ts", "tscn", "tsx", "twig", "txt", "vue", "xaml", "xcstrings", "xml", "yaml", "yml", "zig",
    "zsh",
];
/// The files that have no extension.
pub const BARE_NAMES: &str = "Makefile Dockerfile Containerfile Gemfile Justfile justfile Procfile \
    Rakefile Jenkinsfile Podfile Pipfile Caddyfile README CHANGELOG LICENSE CODEOWNERS";
/// Libraries whose names end in `.js`, in lower case.
pub const LIBRARIES: &str = "node next nuxt vue react express nest three chart d3 alpine angular \
    ember backbone moment day pdf p5 solid auth nextauth anime video highlight fabric ethers \
    web3 discord transformers tensorflow cytoscape mermaid leaflet pixi babylon fuse hls";
/// The directories whose files have no extension.
pub const SCRIPT_DIRS: [&str; 3] = ["bin", ".husky", ".githooks"];
/// How the name of a hidden file ends, as `.npmrc` does.
pub const HIDDEN_ENDINGS: [&str; 7] =
    ["rc", "ignore", "config", "attributes", "keep", "-version", "env"];
/// The files that take any extension, as in `.env.local`.
pub const WITH_VARIANTS: [&str; 2] = [".env", "Dockerfile"];
/// A path after one of these is part of an address.
pub const HTTP_METHODS: &str = "GET HEAD POST PUT PATCH DELETE";
