"""Generated shaders, each large in one dimension. They use every type that can be lowered."""

import random
from collections.abc import Callable

HEADER = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Source {
  uint8_t bytes[256];
  float16_t halves[128];
  uint64_t wide[];
};
layout(binding = 1) buffer Result { uint64_t dst[]; };
#define ID gl_GlobalInvocationID.x
"""

STATEMENTS = [
    "{a} = {b} * {c} + {n}ul;",
    "{a} ^= {b} >> ({c} & 63);",
    "if ({b} < {c}) {a} -= {b};",
    "{a} += uint16_t({b}) * uint16_t(bytes[uint({c}) & 255]);",
    "{a} = {b} / ({c} | 1) + {a};",
    "{a} += uint(halves[uint({b}) & 127] * 1.5hf);",
    "{a} = doubleBitsToUint64(double({b}) * 0.3lf + double({c}));",
    "{a} = min({b}, {c}) + wide[{n} & 63];",
]


def generate_statements(count: int, variables: int, seed: int = 1) -> str:
    rng = random.Random(seed)

    def generate_statement(n: int) -> str:
        a, b, c = (f"v{rng.randrange(variables)}" for _ in range(3))
        return rng.choice(STATEMENTS).format(a=a, b=b, c=c, n=n)

    return "\n".join(map(generate_statement, range(count)))


def generate_body(code: str, variables: int) -> str:
    declarations = "\n".join(f"uint64_t v{n} = wide[{n}] + seed;" for n in range(variables))
    total = "\n".join(f"seed += v{n};" for n in range(variables))
    return f"{{\n{declarations}\n{code}\n{total}\nreturn seed;\n}}\n"


def generate_program(functions: list[str], constants: str = "") -> str:
    definitions = "".join(
        f"uint64_t f{n}(uint64_t seed) {text}" for n, text in enumerate(functions)
    )
    calls = "\n".join(f"x = f{n}(x);" for n in range(len(functions)))
    main = f"void main() {{ uint64_t x = ID;\n{calls}\ndst[ID] = x; }}"
    return f"{HEADER}{constants}\n{definitions}{main}"


def generate_long_function(scale: int) -> str:
    return generate_program([generate_body(generate_statements(1500 * scale, 16), 16)])


def generate_many_variables(scale: int) -> str:
    return generate_program(
        [generate_body(generate_statements(1500 * scale, 150 * scale), 150 * scale)]
    )


def generate_many_functions(scale: int) -> str:
    return generate_program(
        [generate_body(generate_statements(10, 3, seed), 3) for seed in range(150 * scale)]
    )


def generate_deep_nesting(scale: int) -> str:
    code = ""
    for level in range(20 * scale):
        opening = (
            f"if (v{level % 8} > {level})" if level % 4 else "for (uint n = 0; n < uint(v0); ++n)"
        )
        code = f"{opening} {{\n{generate_statements(40, 8, level)}\n{code}\n}}"
    return generate_program([generate_body(code, 8)])


def generate_constant_arrays(scale: int) -> str:
    rng = random.Random(1)
    rows = [", ".join(f"{rng.getrandbits(64)}ul" for _ in range(4096)) for _ in range(2 * scale)]
    tables = "".join(f"const uint64_t t{n}[] = {{{row}}};\n" for n, row in enumerate(rows))
    code = "\n".join(f"v0 ^= t{n}[uint(v0) & 4095];" for n in range(2 * scale))
    return generate_program([generate_body(code, 1)], tables)


def generate_small() -> str:
    return f"{HEADER}void main() {{ dst[ID] = wide[ID] * bytes[ID]; }}"


def generate_medium() -> str:
    return generate_program([generate_body(generate_statements(40, 4), 4)])


# Maps a name to the source generator and glslang's flags.
SHAPES: dict[str, tuple[Callable[[int], str], tuple[str, ...]]] = {
    "long function": (generate_long_function, ()),
    "many variables": (generate_many_variables, ()),
    "many functions": (generate_many_functions, ()),
    "deep nesting": (generate_deep_nesting, ()),
    "constant arrays": (generate_constant_arrays, ()),
    "full debug info": (generate_many_functions, ("-gVS",)),
}
