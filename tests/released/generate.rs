//! The same arguments give the same bytes.

use ring::digest::{SHA256, digest};

use crate::run::run;

/// The arguments, and the first half of the output's SHA-256 digest.
const FILES: [(&str, &str); 7] = [
    ("--seed 1 --count 100", "a36bdaa6aec3596a665bae8c88e508b6"),
    ("--seed 2 --count 64 --size 2x2", "7e76ac713ef3a6208c62e54ff8db2c29"),
    ("--seed 3 --count 40 --size 7x7", "4967b407756df472424db3eec0d52e50"),
    ("--seed 7 --count 64 --size 9x12", "46bc7199cb9ee0a10e1b842b66cb0b42"),
    ("--seed 18446744073709551615 --count 33 --size 3x6", "5a2792c4e491840212e5a53ac10373b5"),
    ("--seed 5 --count 8 --size 2x300", "72be8a11786e6e6aeaedae3f7f346fe9"),
    ("--seed 4 --count 6 --size 64x64", "ab3c5c58eeea2729cd1052f4c25640a6"),
];

#[test]
fn generate_writes_the_released_bytes() {
    for (flags, expected) in FILES {
        let arguments: Vec<_> = ["generate"].into_iter().chain(flags.split(' ')).collect();
        let found = digest(&SHA256, run(&arguments, "").success().as_bytes());
        let found: String = found.as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(found, expected, "{flags}");
    }
}
