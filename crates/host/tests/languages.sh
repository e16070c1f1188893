#!/bin/sh
# R and Octave solve on the device, and still report a singular matrix in their own words.
. "$(dirname "$0")/common.sh"

export CLBLAS_HOST_MEMORY_MB=auto

echo "== R"
reported Rscript -e '
    set.seed(1); a <- matrix(rnorm(90 * 90), 90); s <- crossprod(a) + diag(90); b <- rnorm(90)
    same <- function(x, y) stopifnot(max(abs(x - y)) < 1e-9)
    same(a %*% solve(a, b), b)
    same(crossprod(chol(s)), s)
    same(chol2inv(chol(s)) %*% s, diag(90))
    e <- eigen(s); same(e$vectors %*% (e$values * t(e$vectors)), s)
    d <- svd(a[, 1:50]); same(d$u %*% (d$d * t(d$v)), a[, 1:50])
    a[, 7] <- 0; try(solve(a))'
expect '^dgesv .* device$' '^dpotrf .* device$' '^dpotri .* device$' '^dsyevr .* device$' '^dgesdd .* device$' \
    'exactly singular: U\[7,7\] = 0'

echo "== Octave"
reported octave-cli --quiet --no-history --eval '
    randn("seed", 1); a = randn(90); b = randn(90, 3); s = transpose(a) * a + eye(90); tall = a(:, 1:50);
    assert(a * (a \ b), b, 1e-9);
    assert(s * (s \ b), b, 1e-9);
    assert(transpose(tall) * (tall * (tall \ b) - b), zeros(50, 3), 1e-9);
    [v, d] = eig(s); assert(v * d * transpose(v), s, 1e-9);
    a(:, 7) = 0; a \ b;'
expect '^dgetrf .* device$' '^dgetrs .* device$' '^dpotrf .* device$' '^dgelsd .* device$' '^dsyev .* device$' \
    'singular to machine precision'
