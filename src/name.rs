//! Closed lists of names, and the error for a name that is on none.

/// A name that is not on its list. The message gives the right spelling, or the whole list.
///
/// It leaves out the name itself, which may come from a file that holds credentials.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what}; {advice}")]
pub struct UnknownName {
    what: &'static str,
    advice: String,
}

impl UnknownName {
    pub(crate) fn new(what: &'static str, name: &str, known: &[&str]) -> Self {
        let advice = match right_case(name, known) {
            Some(right) => format!("it is spelled `{right}` (known: {})", known.join(", ")),
            None if known.is_empty() => "none may be named here".into(),
            None => format!("known: {}", known.join(", ")),
        };
        Self { what, advice }
    }
}

/// The known name that `name` differs from in case alone.
pub(crate) fn right_case<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    known.iter().copied().find(|known| known.eq_ignore_ascii_case(name) && *known != name)
}

/// Declares an enum whose variants are parsed from, and printed as, their names.
macro_rules! named {
    ($(#[$meta:meta])* $vis:vis enum $name:ident as $what:literal { $($variants:tt)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr)]
        #[derive(strum::VariantArray, strum::VariantNames)]
        #[strum(parse_err_ty = $crate::UnknownName, parse_err_fn = $name::unknown)]
        $(#[$meta])*
        $vis enum $name { $($variants)* }

        #[allow(dead_code, reason = "a private enum need not use all of these")]
        impl $name {
            /// Every variant, in the order of declaration.
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
            /// The name of every variant, in the same order.
            pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;

            /// The name that files and output use.
            pub fn name(self) -> &'static str {
                self.into()
            }

            fn unknown(name: &str) -> $crate::UnknownName {
                $crate::UnknownName::new($what, name, Self::NAMES)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    };
}

pub(crate) use named;
