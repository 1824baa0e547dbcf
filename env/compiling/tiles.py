"""The inner step of a matrix product, in vector registers. Numba's own loops would keep the sums in memory."""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# A tile's sums fill twelve registers, which leaves room for the weights in the sixteen of AVX2.
TILE_ROWS = 6
TILE_COLUMNS = 32 if binding.get_host_cpu_features().get("avx512f") else 16

_MATRIX = types.Array(types.float32, 2, "C")
_INDICES = types.Array(types.int64, 1, "C")
_VECTOR = ir.VectorType(ir.FloatType(), TILE_COLUMNS)


def _repeated(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, TILE_COLUMNS)(None))


@intrinsic
def add_tile(_context: Any, inputs: Any, weights: Any, used: Any, out: Any, column: Any) -> Any:
    """Add `inputs[:, used] @ weights[used]` to the tile of `out` that starts at this column.

    `out` has from one to `TILE_ROWS` rows, and the tile's columns must all exist.
    """
    if not (inputs == weights == out == _MATRIX and used == _INDICES):
        return None

    def build(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        *arrays, column = args
        inputs, weights, used, out = (
            target.make_array(kind)(target, builder, array) for kind, array in zip(signature.args, arrays, strict=False)
        )
        number = column.type

        def place(matrix: Any, row: Any, column: Any, length: int = 1) -> Any:
            shape = cgutils.unpack_tuple(builder, matrix.shape)
            if target.enable_boundscheck:
                cgutils.do_boundscheck(target, builder, row, shape[0])
                cgutils.do_boundscheck(target, builder, builder.add(column, number(length - 1)), shape[1])
            return builder.gep(builder.gep(matrix.data, [builder.mul(row, shape[1])]), [column])

        def vector_at(matrix: Any, row: Any) -> Any:
            return builder.bitcast(place(matrix, row, column, TILE_COLUMNS), _VECTOR.as_pointer())

        # Past the last row, that row is worked out again. So every row gets the same arithmetic, in any batch.
        last_row = builder.sub(builder.extract_value(out.shape, 0), number(1))
        rows = [number(row) for row in range(TILE_ROWS)]
        rows = [builder.select(builder.icmp_signed("<", row, last_row), row, last_row) for row in rows]
        sums = [cgutils.alloca_once_value(builder, builder.load(vector_at(out, row), align=4)) for row in rows]
        with cgutils.for_range(builder, builder.extract_value(used.shape, 0)) as loop:
            index = builder.load(builder.gep(used.data, [loop.index]))
            weight = builder.load(vector_at(weights, index), align=4)
            for row, total in zip(rows, sums, strict=True):
                factor = _repeated(builder, builder.load(place(inputs, row, index)))
                product = builder.fmul(factor, weight, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for row, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), vector_at(out, row), align=4)
        return target.get_dummy_value()

    return types.none(inputs, weights, used, out, types.int64), build
