//! The open `if` blocks of templates and of shell.

use super::vocabulary::{Vocabulary, has_any};

/// What a line stands under, from the weakest doubt to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guard {
    #[default]
    None,
    Condition,
    /// A condition that mentions a version.
    Version,
}

/// How the directives of Go templates, Jinja and Terraform open.
pub(super) const DIRECTIVES: [&str; 3] = ["{{", "{%", "%{"];

/// For each open block, the strongest guard among it and those around it.
#[derive(Default)]
pub(super) struct OpenBlocks(Vec<Guard>);

impl OpenBlocks {
    /// Follows the blocks that a line opens and closes, and gives the strongest that touches it.
    pub fn pass(&mut self, line: &str, vocabulary: &Vocabulary) -> Guard {
        let mut strongest = self.innermost();
        let directives =
            line.split('{').skip(1).filter(|_| DIRECTIVES.iter().any(|open| line.contains(open)));
        let directives = directives.map(|rest| rest.split('}').next().unwrap_or_default());
        for directive in directives {
            self.follow(directive.trim_start_matches(['%', '-', '+', '~', ' ']), false, vocabulary);
            strongest = strongest.max(self.innermost());
        }
        for command in line.trim_start().trim_start_matches("- ").split(';') {
            self.follow(command.trim_start(), true, vocabulary);
            strongest = strongest.max(self.innermost());
        }
        strongest
    }

    fn follow(&mut self, statement: &str, is_shell: bool, vocabulary: &Vocabulary) {
        let keyword = statement
            .split([' ', '('])
            .next()
            .unwrap_or_default()
            .trim_end_matches(['-', '%', '~', '\r']);
        let guard = || {
            if has_any(statement, &vocabulary.version_words) {
                Guard::Version
            } else {
                Guard::Condition
            }
        };
        match (keyword, is_shell) {
            ("if", _) | ("with", false) | ("case", true) => {
                self.0.push(guard().max(self.innermost()))
            }
            // Go closes these with the same `end`.
            ("range" | "define" | "block", false) => self.0.push(self.innermost()),
            ("else" | "elif", _) if statement.contains("if") => {
                let widened = guard().max(self.innermost());
                self.0.last_mut().into_iter().for_each(|open| *open = widened);
            }
            ("end" | "endif" | "endwith" | "endblock", false) | ("fi" | "esac", true) => {
                self.0.pop();
            }
            _ => {}
        }
    }

    fn innermost(&self) -> Guard {
        self.0.last().copied().unwrap_or_default()
    }
}
