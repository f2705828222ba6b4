"""What the cases of data.cc call, and the examples that they parse."""

from pathlib import Path

import numpy as np
import tensorflow as tf

Dataset = tf.data.Dataset
AUTOTUNE = tf.data.AUTOTUNE


def elements(value):
    if isinstance(value, Dataset):
        return [tf.nest.map_structure(elements, element) for element in value]
    return value


def described(dataset):
    """The static shapes, the cardinality and the elements."""
    shapes = [getattr(spec, "shape", tf.TensorShape([])) for spec in tf.nest.flatten(dataset.element_spec)]
    return shapes, dataset.cardinality(), elements(dataset)


def twice(dataset):
    return elements(dataset), elements(dataset)


def rising():
    return Dataset.range(1, 8).map(lambda n: tf.range(n))


def file(name, text):
    Path(name).write_bytes(text.encode())
    return name


def table():
    rows = (f'{i},{i / 4},"a ""{i}"", b",{"" if i % 3 else 5_000_000_000}\n' for i in range(300))
    return file("table.csv", "id,x,text,big\n" + "".join(rows))


def split(features):
    """As the C++ result holds them: the dense ones, and then the sparse."""
    return [{k: v for k, v in features.items() if isinstance(v, tf.SparseTensor) == sparse} for sparse in (False, True)]


def feature(values):
    kind = {int: "int64_list", float: "float_list", bytes: "bytes_list"}[type(values[0])]
    return tf.train.Feature(**{kind: {"value": values}})


def example(**features):
    return tf.train.Example(features={"feature": {name: feature(values) for name, values in features.items()}})


def sequence_example(label, steps):
    lists = {"steps": {"feature": [feature(step) for step in steps]}}
    return tf.train.SequenceExample(
        context={"feature": {"id": feature([label])}}, feature_lists={"feature_list": lists}
    )


def serialized(*messages):
    texts = [message.SerializeToString(deterministic=True) for message in messages]
    array = np.array(texts)
    assert array.tolist() == texts  # NumPy drops a last NUL.
    return array


INPUTS = {
    "examples": serialized(
        example(id=[1], point=[0.5, 1.5], tokens=[3, 4, 5, 6], word=[b"one"]),
        example(id=[-(2**40)], point=[2.0, -1.0], word=[b"two"]),
        example(id=[3], tokens=[7, 8], word=[b"three", b"four"]),
    ),
    "sequences": serialized(sequence_example(1, [[1, 2], [3, 4], [5, 6]]), sequence_example(2, [[7, 8]])),
}
