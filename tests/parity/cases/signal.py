import numpy as np

INPUTS = {"sound": np.random.default_rng(3).normal(size=(2, 50))}
