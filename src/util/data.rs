//! The data files that are built into press.

/// The value of `grammars/NAME.toml`, from the JSON that the build script has made of it.
macro_rules! data_file {
    ($name:literal) => {
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))).expect(concat!(
            "grammars/",
            $name,
            ".toml"
        ))
    };
}

pub(crate) use data_file;
