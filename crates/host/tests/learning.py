"""Fits scikit-learn's models: `write` keeps their predictions, and `compare` checks that they are the same again."""

import sys

import numpy as np
from sklearn.decomposition import PCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.linear_model import LinearRegression

generator = np.random.default_rng(1)
x, unseen = generator.normal(size=(2, 200, 40)) * np.linspace(0.1, 0.4, 40)
y = np.sin(x @ generator.normal(size=40))
mean, deviation = GaussianProcessRegressor(alpha=1e-4).fit(x, y).predict(unseen, return_std=True)
results = {"mean": mean, "deviation": deviation, "line": LinearRegression().fit(x, y).predict(unseen)}
for solver in "full", "covariance_eigh":
    results[solver] = PCA(5, svd_solver=solver).fit(x).transform(unseen)

if sys.argv[1] == "write":
    np.savez("predictions.npz", **results)
else:
    for name, alone in np.load("predictions.npz").items():
        np.testing.assert_allclose(results[name], alone, atol=1e-9, err_msg=name)
