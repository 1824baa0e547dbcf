"""The few machine-level operations that Numba lacks. They exist only in compiled code."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

SPREAD_WIDTH = 16
CACHE_LINE = 64


@intrinsic
def popcount(_context: Any, board: Any) -> Any:
    """The number of set bits."""

    def build(_target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), build


@intrinsic
def lowest(_context: Any, board: Any) -> Any:
    """The index of the lowest set bit."""

    def build(_target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), build


@intrinsic(prefer_literal=True)
def scratch(_context: Any, length: Any, dtype: Any) -> Any:
    """An uninitialised array of constant length on the caller's stack. It must not outlive the caller."""
    if not isinstance(length, types.IntegerLiteral):
        return None
    array_type = types.Array(dtype.dtype, 1, "C")

    def build(target: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        item = target.get_data_type(array_type.dtype)
        size = target.get_constant(types.intp, target.get_abi_sizeof(item))
        with builder.goto_entry_block():
            data = builder.alloca(item, size=length.literal_value)
        data.align = 64
        array = target.make_array(array_type)(target, builder)
        shape = [target.get_constant(types.intp, length.literal_value)]
        populate_array(array, data=data, shape=shape, strides=[size], itemsize=size, meminfo=None)
        return array._getvalue()

    return array_type(length, dtype), build


@intrinsic
def copy_record(_context: Any, target_record: Any, source_record: Any) -> Any:
    """Copy one record over another of the same type."""
    if target_record != source_record:
        return None

    def build(target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], target.get_constant(types.intp, target_record.size), 1)
        return target.get_dummy_value()

    return types.none(target_record, source_record), build


@intrinsic
def spread_bits(_context: Any, out: Any, start: Any, once: Any, twice: Any) -> Any:
    """Set out[start + i] to 2 if `twice` has bit i, or else to bit i of `once`, for 16 values of i, in one store."""
    if out != types.Array(types.float32, 1, "C"):
        return None

    def build(target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        array = target.make_array(out)(target, builder, args[0])
        if target.enable_boundscheck:
            last = builder.add(args[1], args[1].type(SPREAD_WIDTH - 1))
            cgutils.do_boundscheck(target, builder, last, array.nitems)
        flags = ir.VectorType(ir.IntType(1), SPREAD_WIDTH)
        floats = ir.VectorType(ir.FloatType(), SPREAD_WIDTH)
        values = floats([0.0] * SPREAD_WIDTH)
        for count, bits in enumerate(args[2:], 1):
            chosen = builder.bitcast(builder.trunc(bits, ir.IntType(SPREAD_WIDTH)), flags)
            values = builder.select(chosen, floats([float(count)] * SPREAD_WIDTH), values)
        place = builder.bitcast(builder.gep(array.data, [args[1]]), floats.as_pointer())
        builder.store(values, place, align=4)
        return target.get_dummy_value()

    return types.none(out, types.int64, types.int64, types.int64), build


@intrinsic(prefer_literal=True)
def prefetch(_context: Any, record: Any, size: Any) -> Any:
    """Ask the processor to start loading a constant number of bytes from the start of a record."""
    if not isinstance(size, types.IntegerLiteral):
        return None

    def build(target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        start = builder.bitcast(args[0], cgutils.voidptr_t)
        flag = cgutils.int32_t
        hint_type = ir.FunctionType(ir.VoidType(), [start.type, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, hint_type, "llvm.prefetch.p0")
        for offset in range(0, size.literal_value + CACHE_LINE - 1, CACHE_LINE):
            # The flags mean: for reading, into the nearest cache, as data.
            builder.call(hint, [builder.gep(start, [cgutils.intp_t(offset)]), flag(0), flag(3), flag(1)])
        return target.get_dummy_value()

    return types.none(record, size), build
