//! Takes the comments out of a text, whatever its format.

/// The block comments of Jinja, of Go templates and of Terraform: how each opens and closes.
const BLOCKS: [(&str, &str); 2] = [("{#", "#}"), ("/*", "*/")];

pub(super) fn strip(text: &str) -> String {
    let without_blocks = BLOCKS
        .into_iter()
        .fold(text.to_owned(), |text, (open, close)| strip_blocks(&text, open, close));
    let mut stripped = String::with_capacity(text.len());
    for line in without_blocks.lines() {
        stripped += before_comment(line);
        stripped.push('\n');
    }
    stripped
}

fn strip_blocks(mut rest: &str, open: &str, close: &str) -> String {
    let mut kept = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once(open) {
        kept += before;
        // Neither a shell's `/etc/*` nor its `${#list}` opens a comment.
        let opens = kept.is_empty() || kept.ends_with([' ', '\t', '\n', '{']);
        let is_glob = after.starts_with(['.', '/']) && open == "/*";
        if !opens || is_glob {
            kept += open;
            rest = after;
            continue;
        }
        let Some((comment, after_comment)) = after.split_once(close) else {
            return kept + open + after;
        };
        kept.extend(comment.matches('\n'));
        rest = after_comment;
    }
    kept + rest
}

fn before_comment(line: &str) -> &str {
    if line.trim_start().starts_with(';') {
        return "";
    }
    let starts_word = |at: &usize| *at == 0 || line[..*at].ends_with([' ', '\t']);
    let first = |mark| line.match_indices(mark).map(|(at, _)| at).find(starts_word);
    &line[..first("#").into_iter().chain(first("// ")).min().unwrap_or(line.len())]
}
