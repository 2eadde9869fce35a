// has: OpFunctionCall
struct Bag { count: i32, items: array<vec2i, 3> }
@group(0) @binding(0) var<storage, read_write> out: array<i32>;
var<private> kept: Bag;
var<workgroup> shared_bag: Bag;

fn bump(item: ptr<function, vec2i>) { item.y += 10; }
fn bump_at(bag: ptr<function, Bag>, index: u32) { bump(&bag.items[index]); bag.count++; }
fn put(slot: ptr<storage, i32, read_write>, value: i32) { *slot = value; }
fn swap(item: ptr<private, vec2i>) { item.yx = (*item).xy; }
fn size(all: ptr<storage, array<i32>, read_write>) -> i32 { return i32(arrayLength(all)); }
fn total(bag: ptr<workgroup, Bag>) -> i32 { return bag.count + bag.items[2].x; }

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    var bag = Bag(0, array(vec2(1, 2), vec2(3, 4), vec2(5, 6)));
    var index = zero + 1;
    let item = &bag.items[index];
    index = 0;
    bump_at(&bag, zero + 1);
    bump(item);
    put(&out[zero], bag.items[1].y); // expect: 24
    put(&out[1], bag.count); // expect: 1
    kept = bag;
    swap(&kept.items[2]);
    out[2] = kept.items[2].x; // expect: 6
    out[3] = size(&out); // expect: 5
    shared_bag = kept;
    out[4] = total(&shared_bag); // expect: 7
}
