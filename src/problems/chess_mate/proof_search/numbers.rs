//! Proof and disproof numbers: estimates of the work that is left to prove a mate, and to refute it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Attacker,
    Defender,
}

/// Only a 0 is a result. Every other value is an estimate, which affects nothing but the order of
/// the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
}

impl Numbers {
    pub const PROVED: Self = Self { proof: 0, disproof: u32::MAX };
    pub const DISPROVED: Self = Self { proof: u32::MAX, disproof: 0 };
    pub const UNLIMITED: Self = Self { proof: u32::MAX, disproof: u32::MAX };

    pub fn of_result(is_mate: bool) -> Self {
        if is_mate { Self::PROVED } else { Self::DISPROVED }
    }

    /// The inverse of [`Self::seen_by`].
    pub fn from_view(role: Role, success: u32, failure: u32) -> Self {
        match role {
            Role::Attacker => Self { proof: success, disproof: failure },
            Role::Defender => Self { proof: failure, disproof: success },
        }
    }

    /// The work to show that `role` succeeds, and that it fails.
    pub fn seen_by(self, role: Role) -> (u32, u32) {
        match role {
            Role::Attacker => (self.proof, self.disproof),
            Role::Defender => (self.disproof, self.proof),
        }
    }

    pub fn is_result(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }

    pub fn is_proved(self) -> bool {
        self.proof == 0
    }

    /// Whether the search of a node with these numbers has to return.
    pub fn reach(self, thresholds: Self) -> bool {
        self.is_result() || self.proof >= thresholds.proof || self.disproof >= thresholds.disproof
    }
}
