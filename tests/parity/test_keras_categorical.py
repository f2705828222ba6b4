"""The text and categorical preprocessing layers, from Python to C++ and back."""

import numpy as np
from keras import layers
from keras_harness import case, floats, harness, tokens

WORDS = np.array([["b", "größe", "", "b"], ["zebra", "a", "[UNK]", "yak"], ["c", "c", "c", "emu"]])
KNOWN = ["a", "b", "größe", "c"]
NUMBERS = np.array([[12, -5, 0, 12], [2**40, 36, -1, 7], [42, 42, 42, -8]])
TEXTS = np.array([["The cat, the DOG!  Größe"], [""], ["a dog's\tlife-line\nand {the} `cat`\\ [end]"]])
IDF = [0.5, 2.0, 1.5, 0.25]


def adapted(layer, data):
    layer.adapt(data)
    return layer


def strings(inputs=WORDS, **options):
    return case(layers.StringLookup(vocabulary=KNOWN, **options), inputs)


def integers(inputs=NUMBERS, **options):
    return case(layers.IntegerLookup(vocabulary=[12, 36, -5, 42], **options), inputs)


def texts(inputs=TEXTS, **options):
    return case(adapted(layers.TextVectorization(**options), TEXTS[2:] if "ngrams" in options else inputs[:1]), inputs)


CASES = {
    "strings": strings(),
    "strings_hashed": strings(num_oov_indices=3, mask_token=""),
    "strings_salted": strings(num_oov_indices=5, salt=7),
    "strings_strict": strings(np.array(["a", "c", "b"]), num_oov_indices=0),
    "strings_inverted": strings(NUMBERS % 9 - 1, invert=True, mask_token="_", oov_token="?"),
    "strings_one_hot": strings(output_mode="one_hot", mask_token=""),
    "strings_multi_hot": strings(output_mode="multi_hot", mask_token="", max_tokens=9, pad_to_max_tokens=True),
    "strings_tf_idf": strings(output_mode="tf_idf", idf_weights=IDF, num_oov_indices=2),
    "strings_adapted": case(adapted(layers.StringLookup(output_mode="count"), WORDS[1:]), WORDS),
    "integers": integers(NUMBERS.astype("int32"), num_oov_indices=3, mask_token=0),
    "integers_hashed": integers(num_oov_indices=4, oov_method="farmhash", salt=(3, 4)),
    "integers_inverted": integers(NUMBERS % 7, invert=True, oov_token=-9),
    "integers_column": integers(NUMBERS[:, :1], output_mode="one_hot"),
    "integers_adapted": case(adapted(layers.IntegerLookup(output_mode="tf_idf"), NUMBERS[:2]), NUMBERS),
    "text": texts(),
    "text_padded": texts(TEXTS[:, 0], output_sequence_length=6, standardize="lower", max_tokens=5),
    "text_characters": texts(split="character", standardize="strip_punctuation", output_sequence_length=30),
    "text_whole": texts(WORDS[1:].reshape(4, 2)[:3], split=None, standardize=None, output_sequence_length=3),
    "text_ngrams": texts(ngrams=2, output_mode="multi_hot"),
    "text_trigrams": texts(ngrams=(3,), output_mode="count", max_tokens=12, pad_to_max_tokens=True),
    "text_tf_idf": texts(ngrams=1, output_mode="tf_idf"),
    "text_given": case(layers.TextVectorization(vocabulary=["the", "cat"]), TEXTS),
    "categories": case(layers.CategoryEncoding(8), tokens(5)),
    "categories_one_hot": case(layers.CategoryEncoding(10, "one_hot", dtype="float64"), tokens(4)),
    "categories_3d": case(layers.CategoryEncoding(10, "count"), tokens(6).reshape(3, 2, 3)),
    "categories_weighted": case(
        lambda x, w: layers.CategoryEncoding(10, "count")(x, count_weights=w), tokens(5), tokens(5, 4)
    ),
    "bins": case(layers.Discretization([-0.5, 0.0, 1.0]), floats(2, 4).round(1)),
    "bins_of_integers": case(layers.Discretization([2.5, 6], output_mode="one_hot"), tokens(4)),
    "bins_adapted": case(adapted(layers.Discretization(num_bins=4, output_mode="count"), floats(50)), floats(7)),
    "hashing": case(layers.Hashing(7), WORDS),
    "hashing_masked": case(layers.Hashing(7, mask_value="c", salt=133, dtype="int32"), WORDS),
    "hashing_numbers": case(layers.Hashing(5, mask_value=42, salt=[1, 2], output_mode="multi_hot"), NUMBERS),
    "hashing_one_hot": case(layers.Hashing(5, output_mode="one_hot"), floats(1) * 10),
    "crossing": case(lambda *x: layers.HashedCrossing(1000)(x), WORDS[:, 0], tokens(2)[:, 0]),
    "crossing_one_hot": case(lambda *x: layers.HashedCrossing(6, "one_hot")(x), WORDS[:, :1], WORDS[:, 1:2]),
    "pipeline": case(
        lambda x: layers.Pipeline([adapted(layers.StringLookup(output_mode="count"), WORDS[1:]), layers.Dense(2)])(x),
        WORDS,
    ),
}
test_layer = harness(CASES)
