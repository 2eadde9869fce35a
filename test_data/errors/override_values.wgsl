// flags: --override small=-1 --override whole=1.5 --override smal=1
// file error: override
override small: u32; // error: override
override whole: i32; // error: override
@compute @workgroup_size(1) fn main() {}
