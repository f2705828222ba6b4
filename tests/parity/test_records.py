"""Python writes a TFRecord file, tfcpp reads and writes it again, and Python must read the same examples."""

import numpy as np
import pytest
import tensorflow as tf


@pytest.mark.parametrize("compression", ["", "GZIP", "ZLIB"])
@pytest.mark.parametrize("sizes", [[], [0, 1, 100, 900_000, 5]])
def test_records_both_ways(run_cpp, tmp_path, compression, sizes):
    rng = np.random.default_rng(0)
    examples = [tf.train.Example() for _ in sizes]
    with tf.io.TFRecordWriter(str(tmp_path / "in"), compression) as writer:
        for example, size in zip(examples, sizes, strict=True):
            if size:
                example.features.feature["größe"].bytes_list.value.extend([rng.bytes(size), b"", b"\0"])
                example.features.feature["reals"].float_list.value.extend([size / 3, -np.inf])
                example.features.feature["integers"].int64_list.value.extend([-(2**63), 2**63 - 1, 0])
                example.features.feature["empty"].float_list.SetInParent()
                example.features.feature["no kind"].SetInParent()
            writer.write(example.SerializeToString())

    run_cpp("copy_records", tmp_path / "in", tmp_path / "out", compression)
    for position, example in enumerate(examples):
        example.features.feature["position"].int64_list.value.append(position)
    records = tf.data.TFRecordDataset(str(tmp_path / "out"), compression)
    assert [tf.train.Example.FromString(record.numpy()) for record in records] == examples
