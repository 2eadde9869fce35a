// Each mistake gives one error, and hides none of the others.
// snapshot: stderr
struct Light {
    power: f32 // error: syntax
    range: f32,
}

fn missing_semicolon() -> f32 {
    let a = 1.0 // error: syntax
    return a;
}

fn missing_operand() {
    let b = 2 * ; // error: syntax
    let c: bool = 3; // error: type-mismatch
    _ = b;
}

fn unclosed(light: Light) { // error: syntax
    if true {
        _ = light.range;
}

const LIMIT = 4;

func misspelt_keyword() {} // error: syntax

fn uses_all_of_them() -> i32 {
    misspelt_keyword();
    return LIMIT + i32(missing_semicolon());
}

fn mixed(a: bool, b: bool) -> bool {
    return a && b || a; // error: syntax
}

fn reserved() {
    var filter = 1; // error: syntax
}

fn comment() {
    /* not closed // error: syntax
}

fn still_checked() -> u32 {
    return 1.5; // error: type-mismatch
}
