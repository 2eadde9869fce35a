// snapshot: stderr
float first() { return 1 +; } // error: syntax
float second() { float x = 1 return x; } // error: syntax
float third() { return (1; } // error: syntax
