"""All that we use of Numba's internals, apart from the intrinsics. `jit.py` is the way in.

Left alone, Numba optimises each function and makes machine code of it, and does so again inside each of its callers.
Here a kernel is only translated to LLVM's language, and an entry is optimised once, with the kernels that it needs.
"""

import contextlib
import gc
import inspect
import pickle
import re
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import codegen, compiler, errors, serialize, sigutils, typed_passes, types, typing, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate, infer_global

from rummy500.env.compiling.cache import CodeCache
from rummy500.env.compiling.progress import compiling
from rummy500.env.support.threads import interruptibly

Function = Callable[..., Any]
ArgumentTypes = tuple[Any, ...]

# Compiled code never allocates, so it can do without Numba's reference counting, which is slow.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# A third of Numba's usual passes. The rest serve closures, array expressions, dead branches and reference counting.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)
_HARMLESS_SETTINGS = re.compile("THREAD|CUDA|CACHE|COLOR|WARN|DUMP|YAML")  # They do not change the machine code.


class _Library(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout


class _KernelLibrary(_Library):
    """A kernel in LLVM's language, not yet optimised."""

    can_fail = False

    def add_ir_module(self, module: ir.Module) -> None:
        self.can_fail |= any(_returns_an_error(block) for function in module.functions for block in function.blocks)
        for variable in module.global_values:
            if isinstance(variable, ir.GlobalVariable) and variable.global_constant:
                variable.unnamed_addr = True  # Each kernel has a copy of the tables it reads. This lets them be merged.
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True


def _returns_an_error(block: ir.Block) -> bool:
    """Numba's functions return a status, which is 0 when all is well."""
    return isinstance(block.terminator, ir.Ret) and getattr(block.terminator.return_value, "constant", None) != 0


class _EntryLibrary(_Library):
    """An entry and its kernels, as machine code."""

    def finalize(self) -> None:
        module = self._final_module
        exported = {symbol.name for symbol in _definitions(module)}
        for library in _all_callees(self):
            is_kernel = isinstance(library, _KernelLibrary)
            module.link_in(library._final_module if is_kernel else library._get_module_for_linking(), preserve=True)
        for symbol in _definitions(module):
            if symbol.name not in exported:
                symbol.linkage = "internal"  # LLVM then knows every caller, and can drop arguments and error checks.
        builder = _pass_builder(self.codegen._tm)
        builder.getModulePassManager().run(module, builder)
        self._finalize_final_module()


def _pass_builder(machine: Any) -> Any:
    """LLVM's third level and its unrolling of loops cost the first run more than they give the later ones."""
    options = llvm.create_pipeline_tuning_options(min(numba.config.OPT, 2))
    options.loop_unrolling = False
    options.loop_vectorization = bool(numba.config.LOOP_VECTORIZE)
    return llvm.create_pass_builder(machine, options)


def _definitions(module: Any) -> list[Any]:
    return [symbol for symbol in (*module.functions, *module.global_variables) if not symbol.is_declaration]


def _all_callees(entry: _EntryLibrary) -> list[Any]:
    """Each library once. Only kernels are followed, since any other library already holds what it calls."""
    found = list(dict.fromkeys(entry._linking_libraries))
    for library in found:
        if isinstance(library, _KernelLibrary):
            found += [callee for callee in dict.fromkeys(library._linking_libraries) if callee not in found]
    return found


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        state = self.state
        kind = _KernelLibrary if state.flags.no_compile else _EntryLibrary
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        passes = PassManager("nopython")
        for step in _PASSES:
            passes.add_pass(step)
        passes.finalize()
        return [passes]


def _translate_kernel(function: Function, arguments: ArgumentTypes, options: dict[str, Any]) -> Any:
    target = cpu_target.target_context
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, _OPTIONS | options | {"no_cpython_wrapper": True})
    flags.no_compile = True
    result = compiler.compile_extra(
        target.typing_context, target, function, arguments, None, flags, {}, pipeline_class=_Pipeline
    )
    if result.library.can_fail:
        target.insert_user_function(result.fndesc, result.fndesc, [result.library])
    else:
        target.insert_func_defn([(_unchecked_call(result), result.fndesc, result.fndesc.argtypes)])
    return result


def _unchecked_call(kernel: Any) -> Function:
    """Calls a kernel without looking at its status. Those checks would be most of the branches that LLVM is given."""

    def call(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        target.add_linking_libs([kernel.library])
        callee = target.declare_function(builder.module, kernel.fndesc)
        _status, value = target.call_conv.call_function(builder, callee, signature.return_type, signature.args, values)
        return value

    return call


def register_kernel(function: Function, **options: Any) -> None:
    """Let entries and other kernels call the function, with these options of Numba's.

    It is translated once for each list of argument types.
    """
    results: dict[ArgumentTypes, Any] = {}
    # Numba tries a call that fails several times, so each level of callers would multiply the wait for the error.
    failures: dict[ArgumentTypes, Exception] = {}

    class Template(AbstractTemplate):
        key = function

        def generic(self, positional: ArgumentTypes, named: dict[str, Any]) -> Any:
            parameters = inspect.signature(function)
            arguments = typing.fold_arguments(parameters, positional, named, _given, _omitted, None)
            if arguments in failures:
                raise failures[arguments]
            if arguments not in results:
                try:
                    results[arguments] = _translate_kernel(function, arguments, options)
                except errors.TypingError as error:
                    failures[arguments] = error
                    raise
            return results[arguments].signature.replace(pysig=parameters)

        def get_impl_key(self, signature: Any) -> Any:
            return results[signature.args].fndesc

    infer_global(function, types.Function(Template))


def _given(_index: int, _parameter: inspect.Parameter, argument_type: Any) -> Any:
    return argument_type


def _omitted(_index: int, _parameter: inspect.Parameter, default: Any) -> Any:
    return types.Omitted(default)


class Entry(CPUDispatcher):
    """A function that Python calls. It is compiled, or loaded from the cache, at its first call with these types."""

    def __init__(self, function: Function, cache: CodeCache) -> None:
        super().__init__(function, targetoptions=_OPTIONS | {"nogil": True}, pipeline_class=_Pipeline)
        self._code_cache = cache

    def compile(self, signature: Any) -> Any:
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        if not _on_compiler_thread(lambda: self._load_if_kept(arguments)):
            with compiling(self.__name__):
                _on_compiler_thread(lambda: self._load_or_compile(arguments))
        return self.overloads[arguments].entry_point

    def _load_if_kept(self, arguments: ArgumentTypes) -> bool:
        if arguments not in self.overloads and (code := self._code_cache.load(_variant(arguments))):
            self._load(code)
        return arguments in self.overloads

    def _load_or_compile(self, arguments: ArgumentTypes) -> None:
        """Another thread or process may have compiled the entry while we waited for our turn."""
        if arguments in self.overloads:
            return
        if code := self._code_cache.load_or_compile(_variant(arguments), lambda: self._compile_anew(arguments)):
            self._load(code)

    def _compile_anew(self, arguments: ArgumentTypes) -> bytes | None:
        """None if the code holds an address in this process, as it does for a large global array."""
        with _without_garbage_collection(), _remembering_arithmetic():
            super().compile(arguments)
        result = self.overloads[arguments]
        return None if result.library.has_dynamic_globals else serialize.dumps(result._reduce())

    def _load(self, code: bytes) -> None:
        """Unlike Numba's own cache, this does not import the rest of the compiler, which takes half a second."""
        rtsys.initialize(self.targetctx)
        result = compiler.CompileResult._rebuild(self.targetctx, *pickle.loads(code))
        self.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        self.add_overload(result)


def _on_compiler_thread(work: Callable[[], Any]) -> Any:
    """Ctrl-C must not reach the thread that runs LLVM: it would wait for LLVM, or be lost in one of its callbacks."""
    if global_compiler_lock.is_locked():  # This thread is already compiling a caller of the entry.
        return work()
    return interruptibly(global_compiler_lock(work))


def _variant(arguments: ArgumentTypes) -> str:
    """Everything but our source that decides an entry's machine code."""
    settings = [
        (name, value)
        for name, value in sorted(vars(numba.config).items())
        if name.isupper() and isinstance(value, int | str) and not _HARMLESS_SETTINGS.search(name)
    ]
    processor = cpu_target.target_context.codegen().magic_tuple()
    return repr((list(map(str, arguments)), processor, settings, numba.__version__, llvmlite.__version__))


_arithmetic: dict[tuple[Any, ArgumentTypes], Any] = {}


@contextlib.contextmanager
def _remembering_arithmetic() -> Iterator[None]:
    """Numba works out the type of each `a + b` afresh and several times, from a long list of candidates."""
    resolve = types.Function.get_call_type

    def remembered(function: Any, context: Any, arguments: ArgumentTypes, named: Any) -> Any:
        on_numbers = all(isinstance(argument, types.Number | types.Boolean) for argument in arguments)
        if named or not on_numbers or getattr(function.typing_key, "__module__", None) != "_operator":
            return resolve(function, context, arguments, named)
        key = (function, tuple(arguments))
        if key not in _arithmetic:
            _arithmetic[key] = resolve(function, context, arguments, named)
        return _arithmetic[key]

    types.Function.get_call_type = remembered
    try:
        yield
    finally:
        types.Function.get_call_type = resolve


@contextlib.contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """The compiler makes many objects and keeps most of them, so looking for garbage among them is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
