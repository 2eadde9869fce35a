// flags: --no-point-size --strip
// lacks: PointSize
// lacks: OpName
@vertex fn main() -> @builtin(position) vec4f { return vec4f(1.0); }
