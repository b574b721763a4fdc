//! Makes a maze smaller without losing a walk: by distances, by cut cells and by contracting corridors.

pub(super) mod blocks;
pub(super) mod distance;
pub(super) mod district;
pub(super) mod faces;
pub(super) mod skeleton;
