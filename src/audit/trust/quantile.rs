//! The Beta distribution's quantile, from statrs.

use statrs::distribution::{Beta, ContinuousCDF};
use statrs::statistics::{Max, Min};

/// The value below which `probability` of Beta(`alpha`, `beta`) lies. NaN unless both are positive.
pub(super) fn quantile(alpha: f64, beta: f64, probability: f64) -> f64 {
    Beta::new(alpha, beta).map_or(f64::NAN, |distribution| Bisected(distribution).inverse_cdf(probability))
}

/// Gets statrs's general `inverse_cdf`, a bisection of at most 100 steps, as the publisher uses one.
///
/// `Beta`'s own is Newton's method with no limit, and never returns for a class of ten million rows that all went well.
struct Bisected(Beta);

impl Min<f64> for Bisected {
    fn min(&self) -> f64 {
        self.0.min()
    }
}

impl Max<f64> for Bisected {
    fn max(&self) -> f64 {
        self.0.max()
    }
}

impl ContinuousCDF<f64, f64> for Bisected {
    fn cdf(&self, x: f64) -> f64 {
        self.0.cdf(x)
    }
}

#[test]
fn the_quantiles_are_those_of_scipy() {
    // `scipy.stats.beta.ppf([0.025, 0.975], alpha, beta)`, by SciPy 1.17.1.
    let cases = [
        (2.0, 2.0, 0.094299324050, 0.905700675950),
        (2.085, 2.0, 0.102794384243, 0.908781920652),
        (2.0, 2.015, 0.093740215605, 0.904207117040),
        (12.0, 2.0, 0.639702564732, 0.980793328017),
        (2.0, 12.0, 0.019206671983, 0.360297435268),
        (10.5, 3.7, 0.492167851260, 0.923337446679),
        (24.0, 2.0, 0.796483086078, 0.990160409981),
        (25.0, 2.0, 0.803630353237, 0.990544608996),
        (32.0, 2.0, 0.842406027728, 0.992574162258),
        (66.0, 2.0, 0.919623549377, 0.996364269273),
        (67.0, 2.0, 0.920766010087, 0.996418038580),
        (427.35, 19.55, 0.935466899145, 0.973185769937),
        (5002.0, 5002.0, 0.490202835181, 0.509797164819),
        (850002.0, 31002.5, 0.964424297360, 0.965193813579),
        (1000000.0, 2.0, 0.999994428375, 0.999999757791),
        (2.0, 1000000.0, 0.000000242209, 0.000005571625),
        (1000000.0, 1000000.0, 0.499307048334, 0.500692951666),
        (10000000.0, 2.0, 0.999999442836, 0.999999975779),
        (100000000.0, 30000000.0, 0.769158339443, 0.769303191172),
        (1000000000.0, 2.0, 0.999999994428, 0.999999999758),
    ];
    for (alpha, beta, low, high) in cases {
        for (probability, expected) in [(0.025, low), (0.975, high)] {
            let got = quantile(alpha, beta, probability);
            assert!((got - expected).abs() < 1e-9, "Beta({alpha}, {beta}) at {probability}: {got}, not {expected}");
        }
    }
}
