import struct
import zlib

import numpy as np
import tensorflow as tf

# The inputs travel as NumPy strings, which drop the NULs at their end, so each file ends in another byte.
BMP_HEADER = struct.pack("<2sIIIIiiHH24x", b"BM", 66, 0, 54, 40, 4, 1, 1, 24)
GIF = "47494638396101000100800000102030ffffff2c00000000010001000002024401003b"
INPUTS = {
    "bmp": np.array(BMP_HEADER + bytes(range(1, 13))),
    "gif": np.array(bytes.fromhex(GIF)),
    "zipped": np.array(zlib.compress(b"some text")),
}


def make_tree():
    tf.io.gfile.makedirs("top/b/c")
    tf.io.gfile.mkdir("top/a")
    tf.io.write_file("top/b/x.txt", "text")
    tf.io.gfile.copy("top/b/x.txt", "top/y.txt", True)
    tf.io.gfile.copy("top/b/x.txt", "top/old.txt", True)
    tf.io.gfile.rename("top/old.txt", "top/.z.txt", True)
    return "top"


def listing(top):
    return sorted((path, sorted(subdirs), sorted(files)) for path, subdirs, files in tf.io.gfile.walk(top))
