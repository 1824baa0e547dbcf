"""The inner step of a matrix product, in vector registers. Numba's own loops would keep the sums in memory."""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8  # The numbers in one register.
# A tile's sums fill twelve registers. Of the sixteen in AVX2, that leaves two for the weights and one for an input.
TILE_ROWS = 6
TILE_COLUMNS = 2 * _LANES
# Weights are kept in panels of so many columns. It is the same on all processors, as an agent may be sent to another.
PANEL_COLUMNS = 16

_MATRIX = types.Array(types.float32, 2, "C")
_PANELS = types.Array(types.float32, 3, "C")
_INDICES = types.Array(types.int64, 1, "C")
_VECTOR = ir.VectorType(ir.FloatType(), _LANES)
_VECTOR_STARTS = range(0, TILE_COLUMNS, _LANES)
_number = cgutils.intp_t


class _Tile:
    """Writes the LLVM instructions for the tile of `out` that starts at a column."""

    def __init__(self, target: Any, builder: Any, out: Any, column: Any) -> None:
        self._target = target
        self._builder = builder
        self._panel = builder.udiv(column, _number(PANEL_COLUMNS))
        # Past the last row, that row is worked out again. So every row gets the same arithmetic, in any batch.
        last = builder.sub(builder.extract_value(out.shape, 0), _number(1))
        rows = map(_number, range(TILE_ROWS))
        self._rows = [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]
        columns = [builder.add(column, _number(start)) for start in _VECTOR_STARTS]
        self._places = [[self._vector_at(out, row, column) for column in columns] for row in self._rows]
        self._sums = [[cgutils.alloca_once_value(builder, self._load(at)) for at in row] for row in self._places]

    def weights(self, panels: Any, row: Any) -> list[Any]:
        """The tile's vectors in one row of the weights."""
        vectors = []
        for start in _VECTOR_STARTS:
            further, column = map(_number, divmod(start, PANEL_COLUMNS))
            vectors.append(self._load(self._vector_at(panels, self._builder.add(self._panel, further), row, column)))
        return vectors

    def add(self, inputs: Any, index: Any, weights: list[Any]) -> None:
        """Add each row's input at this index, times the weights."""
        builder = self._builder
        for row, sums in zip(self._rows, self._sums, strict=True):
            # No instruction, but LLVM moves no load past it. Loading all six inputs first runs out of registers.
            builder.fence("seq_cst", "singlethread")
            factor = self._repeated(builder.load(self._address(inputs, row, index)))
            for vector, total in zip(weights, sums, strict=True):
                product = builder.fmul(factor, vector, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)

    def store(self, floor: Any) -> None:
        builder = self._builder
        floors = self._repeated(floor)
        for places, sums in zip(self._places, self._sums, strict=True):
            for at, total in zip(places, map(builder.load, sums), strict=True):
                builder.store(builder.select(builder.fcmp_ordered("<", total, floors), floors, total), at, align=4)

    def _address(self, array: Any, *indices: Any) -> Any:
        builder = self._builder
        shape = cgutils.unpack_tuple(builder, array.shape)
        checked = self._target.enable_boundscheck
        return cgutils.get_item_pointer2(self._target, builder, array.data, shape, None, "C", indices, False, checked)

    def _vector_at(self, array: Any, *indices: Any) -> Any:
        *leading, column = indices
        self._address(array, *leading, self._builder.add(column, _number(_LANES - 1)))  # For its check of the bounds.
        return self._builder.bitcast(self._address(array, *indices), _VECTOR.as_pointer())

    def _load(self, address: Any) -> Any:
        return self._builder.load(address, align=4)

    def _repeated(self, number: Any) -> Any:
        first = self._builder.insert_element(_VECTOR(ir.Undefined), number, cgutils.int32_t(0))
        return self._builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, _LANES)(None))


@intrinsic
def add_tile(
    _context: Any, inputs: Any, panels: Any, used: Any, out: Any, skipped: Any, column: Any, floor: Any
) -> Any:
    """Add `inputs[:, used] @ weights[skipped + used]` to the tile of `out` that starts at this column.

    Sums below `floor` are then raised to it. `out` has from one to `TILE_ROWS` rows, and all the tile's columns.
    """
    if not (inputs == out == _MATRIX and panels == _PANELS and used == _INDICES):
        return None

    def build(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        *arrays, skipped, column, floor = args
        inputs, panels, used, out = (
            target.make_array(kind)(target, builder, array) for kind, array in zip(signature.args, arrays, strict=False)
        )
        panels.shape = builder.insert_value(panels.shape, _number(PANEL_COLUMNS), 2)  # A constant spares a product.
        tile = _Tile(target, builder, out, column)
        with cgutils.for_range(builder, builder.extract_value(used.shape, 0)) as loop:
            index = builder.load(builder.gep(used.data, [loop.index]))
            tile.add(inputs, index, tile.weights(panels, builder.add(skipped, index)))
        tile.store(floor)
        return target.get_dummy_value()

    return types.none(inputs, panels, used, out, types.int64, types.int64, types.float32), build
