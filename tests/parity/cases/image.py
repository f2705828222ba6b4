import numpy as np

rng = np.random.default_rng(2)
corners = rng.uniform(0, 0.4, (2, 12, 2))
picture = rng.uniform(0, 1, (2, 27, 23, 2))
METHODS = ["area", "bicubic", "bilinear", "gaussian", "lanczos3", "lanczos5", "mitchellcubic", "nearest"]
INPUTS = {
    "image": rng.uniform(0, 1, (7, 10, 3)).astype("f4"),
    "large": picture.astype("f4"),
    "noisy": np.clip(picture + rng.normal(0, 0.2, picture.shape), 0, 1).astype("f4"),
    "boxes": np.concatenate([corners, corners + rng.uniform(0.3, 0.6, corners.shape)], -1).astype("f4"),
    "scores": rng.uniform(0, 1, (2, 12)).astype("f4"),
}
