//! Hashes that stand for a text: cheap to compare, and stored without it.
//!
//! Each kind is a type of its own, so that the hash of a name cannot be looked up among those of files.

/// Declares one kind of hash. All kinds use the same function, and are stored as eight bytes.
macro_rules! hash_type {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $visibility struct $name(#[serde(with = "postcard::fixint::le")] u64);

        #[allow(dead_code, reason = "few kinds of hash need every way to make one")]
        impl $name {
            pub fn of(text: &str) -> Self {
                Self::of_bytes(text.as_bytes())
            }

            pub fn of_bytes(bytes: &[u8]) -> Self {
                Self(xxhash_rust::xxh3::xxh3_64(bytes))
            }

            /// A hash of this one followed by another, which may be of any kind.
            pub fn with(self, other: impl Into<u64>) -> Self {
                Self(xxhash_rust::xxh3::xxh3_64_with_seed(&self.0.to_le_bytes(), other.into()))
            }
        }

        impl From<$name> for u64 {
            fn from(hash: $name) -> Self {
                hash.0
            }
        }

        impl std::fmt::LowerHex for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::LowerHex::fmt(&self.0, formatter)
            }
        }
    };
}
pub(crate) use hash_type;

/// One hash of several, which are random already. It is much quicker than `with`, for the keys of the resolver's lookups.
pub fn combined<const N: usize>(hashes: [u64; N]) -> u64 {
    const ODD_AND_IRREGULAR: u64 = 0x9e37_79b9_7f4a_7c15;
    hashes.iter().fold(0, |sum: u64, hash| (sum.rotate_left(29) ^ hash).wrapping_mul(ODD_AND_IRREGULAR))
}

hash_type! {
    /// Of a name in source code.
    pub struct NameHash;
}

hash_type! {
    /// Of a file's path in the project.
    pub struct PathHash;
}

hash_type! {
    /// Of a whole text or record, to tell whether it has changed.
    pub struct ContentHash;
}

hash_type! {
    /// Of a word that code or a log is searched by.
    pub struct TermHash;
}

hash_type! {
    /// Of an id that an agent gave to a session or a tool call.
    pub struct IdHash;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The store holds hashes, so the function may never change.
    #[test]
    fn a_text_has_the_same_hash_in_every_release() {
        assert_eq!(u64::from(ContentHash::of("")), 0x2d06_8005_38d3_94c2);
    }
}
