import numpy as np

from fourfold.matrix.bitstrings import pack, unpack
from fourfold.miner.kernel import gather
from fourfold.miner.words import compress_portably


def test_the_portable_compression_keeps_the_masked_bits_in_order():
    rng = np.random.default_rng(0)
    for density in np.linspace(0, 1, 200):
        bits, kept = rng.random(64) < 0.5, rng.random(64) < density
        expected = sum(1 << i for i, bit in enumerate(bits[kept]) if bit)
        assert compress_portably(pack(bits)[0], pack(kept)[0]) == expected


def test_gathering_keeps_the_chosen_rows():
    rng = np.random.default_rng(0)
    for rows in [1, 63, 64, 65, 128, 1000]:
        for density in [0, 0.02, 0.5, 1]:
            bits, kept = rng.random(rows) < 0.5, rng.random(rows) < density
            source, target = pack(bits), np.full(rows // 64 + 2, 7, np.uint64)
            gather(np.array([source.ctypes.data]), pack(kept), target.ctypes.data, len(target))
            assert unpack(target, kept.sum()).tolist() == bits[kept].tolist()
