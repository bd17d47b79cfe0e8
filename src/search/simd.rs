//! Which vector instructions the kernels may use.

/// The widest instruction set that kernels may use. Each kernel still checks the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Simd {
    Off,
    Avx2,
    Avx512,
}

impl Simd {
    /// The widest level that this processor supports.
    pub fn detect() -> Self {
        static WIDEST: std::sync::LazyLock<Simd> = std::sync::LazyLock::new(Simd::query_processor);
        *WIDEST
    }

    /// Every level that this processor supports, starting with `Off`.
    #[cfg(test)]
    pub fn supported() -> impl Iterator<Item = Self> {
        [Self::Off, Self::Avx2, Self::Avx512].into_iter().filter(|&simd| simd <= Self::detect())
    }

    fn query_processor() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            let has_avx512 = is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512vbmi2")
                && is_x86_feature_detected!("avx512bitalg")
                && is_x86_feature_detected!("avx512vpopcntdq");
            return if has_avx512 { Self::Avx512 } else { Self::Avx2 };
        }
        Self::Off
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}
