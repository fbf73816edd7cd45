//! The fields of an object that no row reads, written out as text for the search.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::MultiGzDecoder;

use crate::audit::object::{Known, View};
use crate::tree::Node;

/// What all the packed files of one object may come to.
const MAX_UNPACKED_BYTES: usize = 4 << 20;

/// Anything shorter holds no setting.
const SHORTEST_BASE64: usize = 20;

/// The keys that say what their neighbours are, and so come first.
const LEADING_KEYS: [&str; 3] = ["op", "path", "name"];

/// Decodes base64 and gzip, within one budget.
pub(crate) struct Unpacker {
    room: Cell<usize>,
}

/// The budget of an [`Unpacker`] is spent.
pub(crate) struct TooMuch;

impl Default for Unpacker {
    fn default() -> Self {
        Self { room: Cell::new(MAX_UNPACKED_BYTES) }
    }
}

impl Unpacker {
    /// The text that it packs, or else itself. One that speaks of base64 gets what its words pack added.
    pub fn unpack<'t>(&self, text: &'t str) -> Result<Cow<'t, str>, TooMuch> {
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
        if text.len() < SHORTEST_BASE64 {
            return Ok(text.into());
        } else if text.chars().all(|c| is_base64(c) || c == '\n' || c == '\r') {
            return Ok(self
                .decode(&text.replace(['\n', '\r'], ""))?
                .map_or(text.into(), Cow::Owned));
        }
        let mut all = Cow::Borrowed(text);
        if text.contains("base64") {
            for word in text.split(|c| !is_base64(c)).filter(|word| word.len() >= SHORTEST_BASE64) {
                self.decode(word)?
                    .into_iter()
                    .for_each(|decoded| all.to_mut().extend(["\n", &decoded]));
            }
        }
        Ok(all)
    }

    fn decode(&self, word: &str) -> Result<Option<String>, TooMuch> {
        let Ok(mut bytes) = BASE64_STANDARD.decode(word) else { return Ok(None) };
        if bytes.starts_with(&[0x1f, 0x8b]) {
            let packed = std::mem::take(&mut bytes);
            // What a damaged stream gave so far is still searched.
            let _ = MultiGzDecoder::new(&packed[..])
                .take(self.room.get() as u64 + 1)
                .read_to_end(&mut bytes);
            self.room.set(self.room.get().checked_sub(bytes.len()).ok_or(TooMuch)?);
        }
        Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// Whether some key or text at or below the node passes the test, once it is unpacked. `keys` lead
    /// to the node, and what `is_read` is passed over.
    pub fn finds<'n>(
        &self,
        node: &'n Node,
        keys: &mut Vec<&'n str>,
        is_read: &dyn Fn(&[&str]) -> bool,
        test: &dyn Fn(&str) -> bool,
    ) -> bool {
        if let Some(text) = node.text() {
            return self.unpack(text).map_or(true, |text| test(&text)) && !is_read(keys);
        }
        node.items().iter().any(|item| self.finds(item, keys, is_read, test))
            || node.entries().iter().any(|(key, value)| {
                keys.push(key);
                let is_found =
                    test(key) && !is_read(keys) || self.finds(value, keys, is_read, test);
                keys.pop();
                is_found
            })
    }
}

/// Fields as block YAML, so that a key is the parent of what it holds.
pub(crate) struct Outline<'o> {
    pub text: String,
    /// Each text and each key, with the line that it starts on.
    fields: Vec<(u32, View<'o>)>,
    /// Each text of the object, unpacked.
    pub strings: Vec<(View<'o>, Cow<'o, str>)>,
    lines: u32,
    unpacker: Unpacker,
}

impl<'o> Outline<'o> {
    /// All below `root`, but for what `is_read` by its keys. Lists add no key.
    pub fn new(root: View<'o>, is_read: &dyn Fn(&[&str]) -> bool) -> Known<Self> {
        let mut outline = Self {
            text: String::new(),
            fields: Vec::new(),
            strings: Vec::new(),
            lines: 0,
            unpacker: Unpacker::default(),
        };
        outline.write(root, "", &mut Vec::new(), is_read)?;
        Ok(outline)
    }

    /// The field that a line is from.
    pub fn field_at(&self, line: u32) -> Option<View<'o>> {
        let following = self.fields.partition_point(|(start, _)| *start <= line);
        Some(self.fields.get(following.checked_sub(1)?)?.1)
    }

    /// `lead` is what the field's first line begins with: indentation, and the dashes of lists.
    fn write(
        &mut self,
        field: View<'o>,
        lead: &str,
        keys: &mut Vec<&'o str>,
        is_read: &dyn Fn(&[&str]) -> bool,
    ) -> Known<()> {
        if field.is_list() {
            let lead = format!("{}- ", " ".repeat(lead.len()));
            return field
                .items()?
                .into_iter()
                .try_for_each(|item| self.write(item, &lead, keys, is_read));
        } else if !field.is_map() {
            return self.write_scalar(field, lead, "");
        }
        let mut entries = field.entries()?;
        entries.sort_by_key(|(key, _)| {
            LEADING_KEYS.iter().position(|own| own == key).unwrap_or(LEADING_KEYS.len())
        });
        let mut lead = lead.to_owned();
        for (key, value) in entries {
            keys.push(key);
            if !is_read(keys) {
                let label = format!("{}: ", key.replace('\n', " "));
                if value.is_list() || value.is_map() {
                    self.write_line(value, &[&lead, &label]);
                    self.write(value, &" ".repeat(lead.len() + 2), keys, is_read)?;
                } else {
                    self.write_scalar(value, &lead, &label)?;
                }
                lead = " ".repeat(lead.len());
            }
            keys.pop();
        }
        Ok(())
    }

    fn write_scalar(&mut self, field: View<'o>, lead: &str, label: &str) -> Known<()> {
        let Some(written) = field.node().text() else {
            self.write_line(field, &[lead, label, &field.node().word().unwrap_or_default()]);
            return Ok(());
        };
        let text = self
            .unpacker
            .unpack(written)
            .map_err(|TooMuch| field.unknown("unpacks to more than can be searched"))?;
        let code = super::without_comments(&text);
        if code.trim_end().contains('\n') {
            self.write_line(field, &[lead, label, "|"]);
            let indentation = " ".repeat(lead.len() + 2);
            code.lines()
                .filter(|line| !line.trim().is_empty())
                .for_each(|line| self.push_line(&[&indentation, line]));
        } else {
            self.write_line(field, &[lead, label, code.trim_end()]);
        }
        self.strings.push((field, text));
        Ok(())
    }

    fn write_line(&mut self, field: View<'o>, parts: &[&str]) {
        self.fields.push((self.lines + 1, field));
        self.push_line(parts);
    }

    fn push_line(&mut self, parts: &[&str]) {
        self.text.extend(parts.iter().copied().chain(["\n"]));
        self.lines += 1;
    }
}
