import numpy as np
from keras.src.legacy import backend as K  # noqa: F401

rng = np.random.default_rng(2)
INPUTS = {"kernel": rng.normal(size=(3, 2, 5, 3)).astype("f4"), "classes": np.array([[0, 3, 1], [2, 2, 0]], "i4")}
