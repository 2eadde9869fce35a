var<private> total: i32;
var<workgroup> tile: f32;

fn add(to: ptr<private, i32>) { *to += total; }
@must_use fn one() -> i32 { return 1; }

fn calls() {
    add(&total); // error: aliasing
    one(); // error: unused-result
    _ = one(2); // error: argument-count
    _ = vec3f; // error: wrong-kind
    let fixed = vec2(1, 2);
    fixed.x = 3; // error: invalid-assignment
    var v = fixed;
    _ = &v.x; // error: invalid-pointer
    v.xx = fixed; // error: invalid-assignment
    _ = v[2]; // error: evaluation
    _ = v / 0; // error: evaluation
}

fn no_return(x: bool) -> i32 { // error: control-flow
    if x { return 1; }
}

fn loops() {
    loop { // error: control-flow
    }
}

fn skips() {
    loop {
        if total > 0 { continue; }
        let step = 1;
        continuing { break if step > 0; } // error: control-flow
    }
    loop { continuing { break if true; }; } // error: syntax
}

fn waits() { workgroupBarrier(); } // error: wrong-stage

@fragment
fn fragment(@location(0) id: u32) { // error: interface wrong-stage
    waits();
    _ = tile;
}

@vertex fn vertex() {} // error: interface
