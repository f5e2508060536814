//! What surrounds a page: mdBook's template, its styles and its scripts.

use include_dir::{Dir, include_dir};
use phasebook_draw::escape;

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// mdBook publishes a script or a style sheet under its path in the repository.
const WEB_PATH: &str = "/checker/site/web/";

/// The file at a URL's path, with its media type.
pub fn asset(path: &str) -> Option<(&'static str, &'static [u8])> {
    let name = if path == "/favicon.svg" { &path[1..] } else { path.strip_prefix(WEB_PATH)? };
    let media_type = match name.rsplit_once('.')?.1 {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((media_type, WEB.get_file(name)?.contents()))
}

/// Fills the template, which uses no more of Handlebars than these three tags.
pub fn document(title: &str, contents: &str, content: &str) -> String {
    include_str!("../web/index.hbs")
        .replace("{{ title }}", &format!("{} - Phasebook", escape::html(title)))
        .replace("{{#toc}}{{/toc}}", contents)
        .replace("{{{ content }}}", content)
        .replace(r#"data-host="static""#, r#"data-host="serve""#)
}
