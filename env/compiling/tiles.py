"""The inner step of a matrix product, in vector registers. Numba's own loops would keep the sums in memory."""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8  # The numbers in one register.
# A tile's sums fill twelve registers. Of the sixteen in AVX2, that leaves two for the weights and one for an input.
TILE_ROWS = 6
_ROW_VECTORS = 2
TILE_COLUMNS = _ROW_VECTORS * _LANES

_MATRIX = types.Array(types.float32, 2, "C")
_INDICES = types.Array(types.int64, 1, "C")
_VECTOR = ir.VectorType(ir.FloatType(), _LANES)


class _TileWriter:
    """Writes the LLVM instructions for the tile that starts at a column."""

    def __init__(self, target: Any, builder: Any, out: Any, column: Any) -> None:
        self._target = target
        self._builder = builder
        self._column = column
        # Past the last row, that row is worked out again. So every row gets the same arithmetic, in any batch.
        last = builder.sub(builder.extract_value(out.shape, 0), cgutils.intp_t(1))
        rows = map(cgutils.intp_t, range(TILE_ROWS))
        self._rows = [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]
        self._places = [self._vectors(out, row) for row in self._rows]
        self._sums = [[cgutils.alloca_once_value(builder, self._load(at)) for at in row] for row in self._places]

    def add_input(self, inputs: Any, weights: Any, index: Any) -> None:
        """Add each row's input at this index, times that input's weights."""
        builder = self._builder
        vectors = [self._load(at) for at in self._vectors(weights, index)]
        for row, sums in zip(self._rows, self._sums, strict=True):
            # No instruction, but LLVM moves no load past it. Loading all six inputs first runs out of registers.
            builder.fence("seq_cst", "singlethread")
            factor = self._repeated(builder.load(self._address(inputs, row, index, 1)))
            for vector, total in zip(vectors, sums, strict=True):
                product = builder.fmul(factor, vector, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)

    def store(self, floor: Any) -> None:
        builder = self._builder
        floors = self._repeated(floor)
        for places, sums in zip(self._places, self._sums, strict=True):
            for at, total in zip(places, map(builder.load, sums), strict=True):
                builder.store(builder.select(builder.fcmp_ordered("<", total, floors), floors, total), at, align=4)

    def _address(self, matrix: Any, row: Any, column: Any, length: int) -> Any:
        builder = self._builder
        rows, columns = cgutils.unpack_tuple(builder, matrix.shape)
        if self._target.enable_boundscheck:
            cgutils.do_boundscheck(self._target, builder, row, rows)
            cgutils.do_boundscheck(self._target, builder, builder.add(column, cgutils.intp_t(length - 1)), columns)
        return builder.gep(builder.gep(matrix.data, [builder.mul(row, columns)]), [column])

    def _vectors(self, matrix: Any, row: Any) -> list[Any]:
        """The addresses of the tile's vectors in this row."""
        first = self._builder.bitcast(self._address(matrix, row, self._column, TILE_COLUMNS), _VECTOR.as_pointer())
        return [self._builder.gep(first, [cgutils.intp_t(part)]) for part in range(_ROW_VECTORS)]

    def _load(self, address: Any) -> Any:
        return self._builder.load(address, align=4)

    def _repeated(self, number: Any) -> Any:
        first = self._builder.insert_element(_VECTOR(ir.Undefined), number, cgutils.int32_t(0))
        return self._builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, _LANES)(None))


@intrinsic
def add_tile(_context: Any, inputs: Any, weights: Any, used: Any, out: Any, column: Any, floor: Any) -> Any:
    """Add `inputs[:, used] @ weights[used]` to the tile of `out` that starts at this column, and raise it to `floor`.

    `out` has from one to `TILE_ROWS` rows, and the tile's columns must all exist.
    """
    if not (inputs == weights == out == _MATRIX and used == _INDICES):
        return None

    def build(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        *arrays, column, floor = args
        inputs, weights, used, out = (
            target.make_array(kind)(target, builder, array) for kind, array in zip(signature.args, arrays, strict=False)
        )
        tile = _TileWriter(target, builder, out, column)
        with cgutils.for_range(builder, builder.extract_value(used.shape, 0)) as loop:
            tile.add_input(inputs, weights, builder.load(builder.gep(used.data, [loop.index])))
        tile.store(floor)
        return target.get_dummy_value()

    return types.none(inputs, weights, used, out, types.int64, types.float32), build
