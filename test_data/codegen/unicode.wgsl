// has: OpName %gr__e__ "größe_θ"
/* nested /* comments */ end here */
fn größe_θ(Δ: array<i32, (4 >> 1)>) -> bool { return Δ[0]<Δ[1] || Δ[0]--1>2; }
@fragment fn main() {
    var v: array<vec2<i32>,1>= array(vec2(-1));
    switch v[0].x { case -1: { if größe_θ(array(v[0].x, 2)) { discard; } } default: {} }
}
