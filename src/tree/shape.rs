//! Which parts of a value to keep.

use super::node::Node;

/// Scalars are always kept, and a list passes its shape on. Keys match in any case, so that a
/// wrong case can be reported.
#[derive(Clone)]
pub(crate) enum Shape {
    All,
    Keys {
        named: Vec<(&'static str, Shape)>,
        others: Option<Box<Shape>>,
        /// Other keys are kept until one has content, so that emptiness can be told.
        is_sampled: bool,
    },
    /// A Kubernetes object or List, whose shape follows from its `apiVersion` once that is read.
    #[cfg_attr(not(feature = "audit"), expect(dead_code))]
    Object(fn(Option<&str>) -> &'static Shape),
}

pub(crate) static SCALAR: Shape = Shape::scalar(false);
static SAMPLE: Shape = Shape::scalar(true);

/// The keys of a path such as `metadata.labels[example.org/owner]`.
pub(crate) fn keys(path: &str) -> impl Iterator<Item = &str> {
    let bracketed = path.strip_suffix(']').and_then(|path| path.split_once('['));
    let (dotted, last) = bracketed.map_or((path, None), |(dotted, last)| (dotted, Some(last)));
    dotted.split(['.']).filter(|key| !key.is_empty()).chain(last)
}

impl Shape {
    const fn scalar(is_sampled: bool) -> Self {
        Self::Keys { named: Vec::new(), others: None, is_sampled }
    }

    /// Keeps these paths. In them, `*` is any key, and `**` is all that lies below.
    pub fn keeping(paths: &[&'static str]) -> Self {
        let mut root = Self::scalar(false);
        for path in paths {
            keys(path).fold(&mut root, Self::open);
        }
        root
    }

    /// Also keeps enough of `key` to tell whether it has content.
    pub fn sampling(mut self, key: &'static str) -> Self {
        fn mark(shape: &mut Shape) {
            if let Shape::Keys { named, is_sampled, .. } = shape {
                *is_sampled = true;
                named.iter_mut().for_each(|(_, below)| mark(below));
            }
        }
        mark(self.open(key));
        self
    }

    fn open(&mut self, key: &'static str) -> &mut Self {
        if key == "**" {
            *self = Self::All;
        }
        match self {
            Self::Keys { named, others, .. } => {
                if key == "*" {
                    return others.get_or_insert_with(|| Self::scalar(false).into());
                }
                let index = named.iter().position(|(name, _)| *name == key).unwrap_or_else(|| {
                    named.push((key, Self::scalar(false)));
                    named.len() - 1
                });
                &mut named[index].1
            }
            whole => whole,
        }
    }
}

/// Follows the keys of one mapping, and says which to keep.
pub(super) struct KeyFilter<'s> {
    whole: &'s Shape,
    body: &'s Shape,
    is_sampling: bool,
}

impl<'s> KeyFilter<'s> {
    pub fn new(whole: &'s Shape) -> Self {
        let body = if let Shape::Object(shape_of) = whole { shape_of(None) } else { whole };
        Self { whole, body, is_sampling: matches!(whole, Shape::Keys { is_sampled: true, .. }) }
    }

    #[inline]
    pub fn shape_of(&self, key: &str) -> Option<&'s Shape> {
        if let Shape::Object(_) = self.whole {
            if key == "items" {
                return Some(self.whole);
            } else if key.eq_ignore_ascii_case("apiVersion") || key.eq_ignore_ascii_case("kind") {
                return Some(&SCALAR);
            }
        }
        let Shape::Keys { named, others, .. } = self.body else { return Some(self.body) };
        let found = named.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map(|(_, shape)| shape).or(others.as_deref()).or(self.is_sampling.then_some(&SAMPLE))
    }

    #[inline]
    pub fn note(&mut self, key: &str, node: &Node) {
        if let (Shape::Object(shape_of), "apiVersion") = (self.whole, key) {
            self.body = shape_of(Some(node.text().unwrap_or_default()));
        }
        self.is_sampling = self.is_sampling && !node.has_content();
    }
}
