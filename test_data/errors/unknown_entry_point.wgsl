// flags: -e mian
// file error: entry-point
@fragment fn main() {}
