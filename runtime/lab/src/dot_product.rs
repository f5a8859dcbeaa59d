//! The dot product, in which the models of the search and the tuner spend most of their time.

/// The terms that both have. Eight sums run side by side, since in one each addition would wait for the last.
pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let length = left.len().min(right.len());
    let [(left, left_rest), (right, right_rest)] =
        [left, right].map(|it| it[..length].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (left, right) in left.iter().zip(right) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    sums.into_iter().chain(left_rest.iter().zip(right_rest).map(|(a, b)| a * b)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_product_counts_every_term_at_any_length() {
        for length in 0..20 {
            let terms: Vec<_> = (1..=length).map(f64::from).collect();
            assert_eq!(dot(&terms, &[2.0; 30]), f64::from(length * (length + 1)));
        }
    }
}
