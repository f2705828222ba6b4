import numpy as np

INPUTS = {"points": np.array([[72, 233, 9731], [0x1F600, 0xD800, 10]], "i4")}
