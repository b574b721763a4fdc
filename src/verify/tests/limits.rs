//! Certificates that ask for endless work or memory.

use super::{open_square, sweep};
use crate::maze::{Case, DoorRule};
use crate::verify::certificate::{Argument, Certificate, TreeNode};
use crate::verify::{CertificateError, tests::network};

/// Each would take far more than the limits below, on a case that is YES.
fn greedy_certificates() -> Vec<(Case, Certificate)> {
    let case = |side, steps| Case::new(open_square(side), steps, DoorRule::Exact).unwrap();
    let degrees = vec![0; network(&open_square(14)).junctions.len()];
    let mut tree: Vec<_> =
        (0..300).map(|corridor| TreeNode::Branch { corridor, used: true }).collect();
    tree.resize(601, TreeNode::Leaf { degrees, cuts: vec![] });
    let all = [
        (case(14, 26), vec![sweep(&open_square(14))]),
        (case(14, 26), vec![Argument::Residues { modulus: u32::MAX, once: vec![] }]),
        (case(14, 27), vec![Argument::Search]),
        (case(14, 26), vec![Argument::Weights { scale: 1, cuts: vec![], tree }]),
        (case(2, 2), vec![Argument::Parity; 1 << 17]),
    ];
    all.into_iter().map(|(case, arguments)| (case, Certificate::new(arguments))).collect()
}

#[test]
fn checking_stops_when_it_is_told_to() {
    for (index, (case, certificate)) in greedy_certificates().into_iter().enumerate() {
        let mut asks = 0..5;
        let checked = certificate.check_while(&case, usize::MAX, || asks.next().is_some());
        assert_eq!(checked, Err(CertificateError::Stopped), "{index}");
    }
}

#[test]
fn checking_stays_within_its_memory() {
    for (case, certificate) in &greedy_certificates()[..2] {
        let checked = certificate.check_while(case, 1 << 20, || true);
        assert_eq!(checked, Err(CertificateError::OutOfMemory));
    }
}

#[test]
fn memory_comes_back_after_each_argument() {
    let case = Case::new(open_square(14), 26, DoorRule::Exact).unwrap();
    let checked = Certificate::new(vec![Argument::Blocks; 99]).check_while(&case, 1 << 16, || true);
    assert!(matches!(checked, Err(CertificateError::Refused(_))), "{checked:?}");
}
